package dev.redoubt.server.persistence;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.persistence.RdbInput.Word;

/**
 * Reads the packed form of Redis 2.6 to 6.2. What serves only to walk it backwards is passed over.
 *
 * <pre>
 * ziplist | bytes in all (4) | offset of the last (4) | elements (2) | element... | 0xFF |
 * element | bytes of the one before (1, or 0xFE and 4) | head | text, if any |
 * head    | 00, 01 or 10 and a big-endian length (6, 14 or 32 bits) | 11 and a form of number |
 * </pre>
 */
final class ZiplistReader extends PackedReader {
  private static final int LONG_PREVIOUS = 0xFE;
  private static final int TEXT_14_BITS = 0x40;
  private static final int TEXT_32_BITS = 0x80;
  private static final int NUMBER_16_BITS = 0xC0;
  private static final int NUMBER_32_BITS = 0xD0;
  private static final int NUMBER_64_BITS = 0xE0;
  private static final int NUMBER_24_BITS = 0xF0;
  private static final int NUMBER_8_BITS = 0xFE;

  /** The heads from here up to {@link #NUMBER_8_BITS} are numbers themselves. */
  private static final int ZERO = 0xF1;

  private final long declared;
  private long seen;

  ZiplistReader(Slice packed) {
    super(packed);
    require(readUnsigned(Integer.BYTES) == packed.length());
    take(Integer.BYTES);
    declared = readUnsigned(Short.BYTES);
  }

  @Override
  boolean hasNext() {
    return isBeforeEndMark(declared == seen || declared == UNCOUNTED);
  }

  @Override
  Slice next(Word into) {
    require(hasNext());
    seen++;
    if (readByte() == LONG_PREVIOUS) {
      take(Integer.BYTES);
    }
    int head = readByte();
    return head < NUMBER_16_BITS ? readText(readLength(head), into) : into.spell(readNumber(head));
  }

  private long readLength(int head) {
    if (head < TEXT_14_BITS) {
      return head;
    }
    return head < TEXT_32_BITS
        ? ((head - TEXT_14_BITS) << Byte.SIZE) | readByte()
        : Integer.toUnsignedLong(Integer.reverseBytes((int) readUnsigned(Integer.BYTES)));
  }

  private long readNumber(int head) {
    return switch (head) {
      case NUMBER_8_BITS -> readSigned(1);
      case NUMBER_16_BITS -> readSigned(Short.BYTES);
      case NUMBER_24_BITS -> readSigned(3);
      case NUMBER_32_BITS -> readSigned(Integer.BYTES);
      case NUMBER_64_BITS -> readSigned(Long.BYTES);
      default -> {
        require(head >= ZERO && head < NUMBER_8_BITS);
        yield head - ZERO;
      }
    };
  }
}
