package dev.redoubt.protocol.resp;

import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.bytes.SpareBlocks;
import dev.redoubt.protocol.config.Words;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts one connection's bytes into requests, as arrays or inline.
 *
 * <p>{@link #append} what arrives, call {@link #next} until it says no, use the requests, then
 * {@link #compact}. A declared length takes no memory until its bytes come, and a request that
 * arrives in pieces is scanned only twice. The owner must {@link #release} the reader.
 */
public final class RequestReader {
  /** The longest inline request or length line. */
  private static final int MAX_LINE_BYTES = 64 * 1024;

  /** An idle connection holds no more buffer than this. */
  private static final int KEPT_BYTES = 16 * 1024;

  /** The start of a request does not keep a buffer of more than this mostly empty. */
  private static final int SPARSE_BYTES = 256 * 1024;

  private static final int MAX_CAPACITY_PER_BYTE = 8;

  /** More than a {@link Reply} reserves around a word, or for the head of an array. */
  private static final int MAX_FRAMING_BYTES = 32;

  private static final int MAX_WORDS_BEFORE_AUTH = 10;
  private static final int MAX_WORD_BYTES_BEFORE_AUTH = 16 * 1024;
  private static final long INCOMPLETE = 0;
  private static final long CRLF = '\r' | '\n' << 8;

  private final List<NativeBuffer> inlineRequests = new ArrayList<>();
  private final Slice line = new Slice();
  private NativeBuffer input;
  private long maxWordBytes = 512 * 1024 * 1024;
  private long maxWords = Integer.MAX_VALUE;
  private boolean authenticated = true;

  private long position;

  /** The number on the length line that was read last. */
  private long declared;

  /** Of the unfinished request at {@link #position}: the words missing, and the bytes before. */
  private long missingWords;

  private long scannedBytes;

  public RequestReader() {
    input = new NativeBuffer();
  }

  public RequestReader(SpareBlocks spares) {
    input = new NativeBuffer(spares);
  }

  /** Until a client has signed in, its requests must be small. */
  public void limit(long maxWordBytes, boolean authenticated) {
    this.maxWordBytes = maxWordBytes;
    this.authenticated = authenticated;
  }

  public void limitWords(long maxWords) {
    this.maxWords = maxWords;
  }

  /** Copies the readable bytes of a direct buffer, which the caller still owns. */
  public void append(ByteBuf bytes) {
    input.append(bytes.memoryAddress() + bytes.readerIndex(), bytes.readableBytes());
  }

  /**
   * As {@link #append}, but takes the buffer over. If it {@code mayHold} a large one, it reads that
   * where it lies, along with those that follow it in memory. Call {@link #settle} before waiting
   * for more, since they may be parts of a much larger one.
   */
  public void take(ByteBuf bytes, boolean mayHold) {
    long address = bytes.memoryAddress() + bytes.readerIndex();
    int length = bytes.readableBytes();
    if (mayHold && input.size() + length > KEPT_BYTES && input.canBorrow(address)) {
      input.borrow(address, length, bytes::release);
      return;
    }
    try {
      input.append(address, length);
    } finally {
      bytes.release();
    }
  }

  public void append(Slice bytes) {
    input.append(bytes);
  }

  /** The bytes that have arrived and are not yet part of a returned request. */
  public long unreadBytes() {
    return input.size() - position;
  }

  /** The memory that unread bytes keep in use. */
  public long heldBytes() {
    return unreadBytes() == 0 ? 0 : input.capacity();
  }

  /**
   * Reads the next request into {@code args}, if it has arrived whole. A blank request has no
   * words.
   *
   * @throws ProtocolException if the bytes are malformed or over a limit
   */
  public boolean next(Args args) {
    long start = input.address() + position;
    long limit = input.address() + input.size();
    if (start == limit || (missingWords > 0 && !restHasArrived(start, limit, args))) {
      return false;
    }
    args.clear();
    long end =
        Memory.getByte(start) == '*'
            ? readArray(start, limit, args)
            : readInline(start, limit, args);
    if (end == INCOMPLETE) {
      return false;
    }
    args.position = position;
    position += end - start;
    return true;
  }

  /** Takes back {@code request} and all after it, so that {@link #next} returns them again. */
  public void rewindTo(Args request) {
    position = request.position;
    missingWords = 0;
  }

  /** Forgets the requests that were returned. Their words are no longer valid. */
  public void compact() {
    if (position == input.size()) {
      input.reset(KEPT_BYTES);
      position = 0;
    } else if (position > unreadBytes()) {
      input.dropFirst(position);
      position = 0;
      settle();
    }
    releaseInlineRequests();
  }

  /** Leaves a buffer that is borrowed, or large and mostly empty. The words may move. */
  public void settle() {
    long size = input.size();
    long roomyBytes = Math.max(SPARSE_BYTES, MAX_CAPACITY_PER_BYTE * size);
    if (input.isBorrowing() || (size > 0 && input.capacity() > roomyBytes)) {
      input.move(2 * size, roomyBytes);
    }
  }

  /**
   * Goes on in a copy of its buffer, so that the requests returned so far stay valid whatever is
   * done with the reader. Returns what frees them.
   */
  public Runnable relocate() {
    List<NativeBuffer> old = new ArrayList<>(inlineRequests);
    inlineRequests.clear();
    old.add(input);
    input = input.duplicate();
    return () -> old.forEach(NativeBuffer::release);
  }

  public void release() {
    input.release();
    releaseInlineRequests();
    position = 0;
    missingWords = 0;
  }

  private void releaseInlineRequests() {
    while (!inlineRequests.isEmpty()) {
      inlineRequests.removeLast().release();
    }
  }

  private boolean restHasArrived(long start, long limit, Args scratch) {
    scratch.clear();
    return readWords(start, start + scannedBytes, limit, missingWords, scratch) != INCOMPLETE;
  }

  private long readArray(long start, long limit, Args args) {
    long next = readLength(start, limit, '*');
    if (next == INCOMPLETE) {
      return INCOMPLETE;
    }
    if (declared > Integer.MAX_VALUE) {
      throw invalidLength('*');
    }
    if (declared > MAX_WORDS_BEFORE_AUTH && !authenticated) {
      throw new ProtocolException("unauthenticated multibulk length");
    }
    if (declared > maxWords) {
      throw new ProtocolException("request has more than " + maxWords + " arguments");
    }
    long end = readWords(start, next, limit, declared, args);
    if (end != INCOMPLETE) {
      if (end - start > Integer.MAX_VALUE) {
        throw new ProtocolException("request is larger than 2 GB");
      }
      args.encoded().set(start, (int) (end - start));
    }
    return end;
  }

  private long readWords(long start, long from, long limit, long count, Args args) {
    long next = from;
    for (long missing = count; missing > 0; missing--) {
      long word = readLength(next, limit, '$');
      if (word != INCOMPLETE) {
        checkWordLength();
      }
      if (word == INCOMPLETE || word + declared + 2 > limit) {
        missingWords = missing;
        scannedBytes = next - start;
        args.clear();
        return INCOMPLETE;
      }
      args.add(word, (int) declared);
      next = word + declared + 2;
    }
    missingWords = 0;
    return next;
  }

  private void checkWordLength() {
    if (declared < 0 || declared > maxWordBytes) {
      throw invalidLength('$');
    }
    if (declared > MAX_WORD_BYTES_BEFORE_AUTH && !authenticated) {
      throw new ProtocolException("unauthenticated bulk length");
    }
  }

  /** Reads a line such as {@code $12} into {@link #declared}, and returns the address after it. */
  private long readLength(long at, long limit, char marker) {
    if (at + Long.BYTES <= limit) {
      // Nearly every length has one or two digits, and one load shows them all.
      long bytes = Memory.getLong(at);
      int first = (int) (bytes >>> 8 & 0xFF) - '0';
      int second = (int) (bytes >>> 16 & 0xFF) - '0';
      if ((bytes & 0xFFFF00FFL) == (marker | CRLF << 16) && first >= 0 && first <= 9) {
        declared = first;
        return at + 4;
      }
      if ((bytes & 0xFFFF0000FFL) == (marker | CRLF << 24)
          && first >= 1
          && first <= 9
          && second >= 0
          && second <= 9) {
        declared = 10L * first + second;
        return at + 5;
      }
    }
    return readAnyLength(at, limit, marker);
  }

  private long readAnyLength(long at, long limit, char marker) {
    long end = find('\r', at, limit, marker == '*' ? "mbulk count string" : "bulk count string");
    if (end == INCOMPLETE || end + 2 > limit) {
      return INCOMPLETE;
    }
    if (Memory.getByte(at) != marker) {
      throw new ProtocolException("expected '$', got '" + (char) Memory.getByte(at) + "'");
    }
    declared = Integers.parse(line.set(at + 1, (int) (end - at - 1)));
    if (!Integers.isValid(line, declared)) {
      throw invalidLength(marker);
    }
    return end + 2;
  }

  private long readInline(long start, long limit, Args args) {
    long end = find('\n', start, limit, "inline request");
    if (end == INCOMPLETE) {
      return INCOMPLETE;
    }
    List<byte[]> words;
    try {
      words = Words.split(line.set(start, (int) (end - start)).toBytes());
    } catch (IllegalArgumentException e) {
      throw new ProtocolException("unbalanced quotes in request");
    }
    if (words.isEmpty()) {
      return end + 1;
    }
    NativeBuffer encoded = inlineRoom(line.length() + (words.size() + 1L) * MAX_FRAMING_BYTES);
    long offset = encoded.size();
    Reply array = new Reply(encoded);
    array.array(words.size());
    words.forEach(array::bulk);
    readArray(encoded.address() + offset, encoded.address() + encoded.size(), args);
    return end + 1;
  }

  /** A buffer that takes {@code bytes} more without moving the requests that it holds. */
  private NativeBuffer inlineRoom(long bytes) {
    NativeBuffer last = inlineRequests.isEmpty() ? null : inlineRequests.getLast();
    if (last == null || last.capacity() - last.size() < bytes) {
      last = new NativeBuffer();
      inlineRequests.add(last);
      last.reserve(Math.max(bytes, Math.min(unreadBytes(), KEPT_BYTES) * 2));
    }
    return last;
  }

  private long find(char terminator, long start, long limit, String what) {
    int index =
        line.set(start, (int) Math.min(limit - start, MAX_LINE_BYTES + 1)).indexOf(terminator, 0);
    if (index < 0 && line.length() > MAX_LINE_BYTES) {
      throw new ProtocolException("too big " + what);
    }
    return index < 0 ? INCOMPLETE : start + index;
  }

  private static ProtocolException invalidLength(char marker) {
    return new ProtocolException(
        marker == '*' ? "invalid multibulk length" : "invalid bulk length");
  }
}
