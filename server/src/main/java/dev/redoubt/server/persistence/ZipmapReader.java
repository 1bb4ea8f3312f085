package dev.redoubt.server.persistence;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.persistence.RdbInput.Word;

/**
 * Reads the packed hashes of Redis before 2.6, as fields and values in turn.
 *
 * <pre>
 * zipmap | pairs, if below 254 (1) | pair... | 0xFF |
 * pair   | length | field | length | unused bytes (1) | value | the unused bytes |
 * length | below 254 (1) |   or   | 254 | 4 bytes |
 * </pre>
 */
final class ZipmapReader extends PackedReader {
  private static final int LARGE = 254;

  private final int declaredPairs;
  private long seen;

  ZipmapReader(Slice packed) {
    super(packed);
    declaredPairs = readByte();
  }

  @Override
  boolean hasNext() {
    return isBeforeEndMark(declaredPairs >= LARGE || 2L * declaredPairs == seen);
  }

  @Override
  Slice next(Word into) {
    int first = readByte();
    require(first <= LARGE);
    long length = first < LARGE ? first : readUnsigned(Integer.BYTES);
    int unused = seen++ % 2 == 0 ? 0 : readByte();
    Slice text = readText(length, into);
    take(unused);
    return text;
  }
}
