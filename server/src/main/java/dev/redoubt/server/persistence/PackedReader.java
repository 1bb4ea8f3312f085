package dev.redoubt.server.persistence;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.persistence.RdbInput.Word;

/**
 * Walks the elements of a small collection that Redis has packed into one string. Each format is a
 * subclass, which gets at the bytes only through the bounds checks here.
 */
abstract class PackedReader {
  private static final int END = 0xFF;

  /** A count of 16 bits that stands for any larger one too. */
  static final int UNCOUNTED = 0xFFFF;

  private static final int USUAL_ELEMENT_BYTES = 8;

  private final long end;
  private long position;

  /** The bytes must outlive the reader and the elements that it gives out. */
  PackedReader(Slice packed) {
    position = packed.address();
    end = position + packed.length();
  }

  abstract boolean hasNext();

  /** A number comes as its digits. */
  abstract Slice next(Word into);

  /** For a format with an end mark. {@code countAgrees} matters once that is reached. */
  final boolean isBeforeEndMark(boolean countAgrees) {
    require(remaining() > 0);
    if (Memory.getByte(position) != END) {
      return true;
    }
    require(remaining() == 1 && countAgrees);
    return false;
  }

  /** Of the elements that are left. */
  final long guessCount() {
    return remaining() / USUAL_ELEMENT_BYTES;
  }

  final long remaining() {
    return end - position;
  }

  final int readByte() {
    return Memory.getByte(take(1));
  }

  /** Little-endian. */
  final long readUnsigned(int bytes) {
    return unsignedAt(take(bytes), bytes);
  }

  /** Reads what lies {@code offset} bytes ahead, and stays where it is. */
  final long peekSigned(long offset, int bytes) {
    require(offset + bytes <= remaining());
    return extendSign(unsignedAt(position + offset, bytes), Byte.SIZE * bytes);
  }

  private static long unsignedAt(long address, int bytes) {
    return bytes == Long.BYTES ? Memory.getLong(address) : Memory.getUpTo7(address, bytes);
  }

  final long readSigned(int bytes) {
    return extendSign(readUnsigned(bytes), Byte.SIZE * bytes);
  }

  final Slice readText(long length, Word into) {
    return into.point(take(length), (int) length);
  }

  final long take(long bytes) {
    require(bytes <= remaining());
    position += bytes;
    return position - bytes;
  }

  static long extendSign(long value, int bits) {
    return value << (Long.SIZE - bits) >> (Long.SIZE - bits);
  }

  static void require(boolean isWellFormed) {
    if (!isWellFormed) {
      throw new RdbException("a packed collection is malformed");
    }
  }
}
