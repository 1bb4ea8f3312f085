package dev.redoubt.protocol.resp;

import dev.redoubt.bytes.Doubles;
import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;

/** Makes the {@link Args} of a request that no client sent. */
public final class RequestBuilder {
  private static final int KEPT_BYTES = 64 * 1024;
  private static final int CRLF_BYTES = 2;

  private final Reply out = new Reply();
  private final NativeBuffer digits = new NativeBuffer();
  private final Slice number = new Slice();
  private final Args args = new Args();

  /** Forgets the last request. */
  public void begin(int words) {
    args.clear();
    trim();
    out.array(words);
  }

  public void add(byte[] word) {
    out.bulk(word);
    added(word.length);
  }

  public void add(double value) {
    long address = digits.reserve(Doubles.MAX_LENGTH);
    out.bulk(number.set(address, Doubles.write(value, address)));
    added(number.length());
  }

  /** Valid until the builder is next used. */
  public Args finish() {
    long start = out.buffer().view(args.encoded()).address();
    for (int i = 0; i < args.count(); i++) {
      Slice word = args.get(i);
      word.set(start + word.address(), word.length());
    }
    return args;
  }

  /** Gives back the memory of a large request. */
  public void trim() {
    out.buffer().reset(KEPT_BYTES);
  }

  /** The buffer may still move, so until the end a word has its offset for an address. */
  private void added(int length) {
    args.add(out.mark() - CRLF_BYTES - length, length);
  }
}
