package dev.redoubt.server.persistence;

import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import java.util.function.LongConsumer;

/**
 * Reads RDB's numbers and strings from bytes that arrive in pieces.
 *
 * <p>A read that runs out of bytes throws {@link Starved} and goes back to the last {@link
 * #commit}. So a caller reads a small item whole, acts on it and commits, and keeps no state for
 * the places where the item may be cut. A declared length takes no memory until its bytes come.
 */
final class RdbInput {
  /** Past the highest {@code proto-max-bulk-len}, which a bit field may overhang by a few bytes. */
  static final int MAX_STRING_BYTES = 1024 * 1024 * 1024;

  private static final int KEPT_BYTES = 1024 * 1024;

  private static final String BAD_COMPRESSION = "a compressed string is malformed";

  private final NativeBuffer bytes = new NativeBuffer();
  private long position;
  private long committed;
  private long expandedBytes;
  private LongConsumer expansionCheck = _ -> {};

  /** Of the bytes that have been dropped. */
  private long checksum;

  /** More bytes are needed. */
  static final class Starved extends Exception {
    private Starved() {
      super(null, null, false, false);
    }
  }

  /** Where a string is read to. It is valid until the input is next given bytes. */
  static final class Word {
    private final Slice view = new Slice();
    private final NativeBuffer decoded = new NativeBuffer();

    void release() {
      decoded.release();
    }

    Slice point(long address, int length) {
      return view.set(address, length);
    }

    private Slice expand(Slice compressed, int length) {
      decoded.reset(KEPT_BYTES);
      long address = decoded.reserve(length);
      if (!Lzf.expand(compressed, address, length)) {
        throw new RdbException(BAD_COMPRESSION);
      }
      return view.set(address, length);
    }

    Slice spell(long number) {
      decoded.truncate(0);
      long address = decoded.reserve(Integers.MAX_LENGTH);
      return view.set(address, Integers.write(number, address));
    }
  }

  /** {@code check} is told the size of all compressed strings so far, before each is expanded. */
  void checkExpansion(LongConsumer check) {
    expansionCheck = check;
  }

  void append(long address, int length) {
    checksum = checksum();
    bytes.dropFirst(committed);
    if (bytes.size() == 0) {
      bytes.reset(KEPT_BYTES);
    }
    position = 0;
    committed = 0;
    bytes.append(address, length);
  }

  void commit() {
    committed = position;
  }

  /** Of everything that is committed. */
  long checksum() {
    return Crc64.update(checksum, bytes.address(), committed);
  }

  long uncommittedBytes() {
    return bytes.size() - committed;
  }

  long unreadBytes() {
    return bytes.size() - position;
  }

  boolean hasUnreadBytes() {
    return position < bytes.size();
  }

  int readByte() throws Starved {
    return Memory.getByte(take(1));
  }

  int readInt() throws Starved {
    return Memory.getInt(take(Integer.BYTES));
  }

  long readLong() throws Starved {
    return Memory.getLong(take(Long.BYTES));
  }

  double readDouble() throws Starved {
    return Double.longBitsToDouble(readLong());
  }

  long readLength() throws Starved {
    return finishLength(readByte());
  }

  /** A number in the form of a length, which may use all 64 bits. */
  long readUnsigned() throws Starved {
    int first = readByte();
    return first == Rdb.LENGTH_64_BITS ? Long.reverseBytes(readLong()) : finishLength(first);
  }

  Slice readBare(int length, Word into) throws Starved {
    return into.view.set(take(length), length);
  }

  Slice readString(Word into) throws Starved {
    int first = readByte();
    return switch (first) {
      case Rdb.STRING_INT8 -> into.spell((byte) readByte());
      case Rdb.STRING_INT16 -> into.spell((short) Memory.getShort(take(Short.BYTES)));
      case Rdb.STRING_INT32 -> into.spell(readInt());
      case Rdb.STRING_COMPRESSED -> readCompressed(into);
      default -> readBare(stringLength(finishLength(first)), into);
    };
  }

  private Slice readCompressed(Word into) throws Starved {
    int compressedLength = stringLength(readLength());
    int length = stringLength(readLength());
    if (length > (long) Lzf.MAX_RATIO * compressedLength) {
      throw new RdbException(BAD_COMPRESSION);
    }
    Slice compressed = readBare(compressedLength, into);
    expandedBytes += length;
    expansionCheck.accept(expandedBytes);
    return into.expand(compressed, length);
  }

  private static int stringLength(long length) {
    if (length > MAX_STRING_BYTES) {
      throw new RdbException("a string of " + length + " bytes is longer than 1 GB");
    }
    return (int) length;
  }

  void release() {
    bytes.release();
  }

  private long finishLength(int first) throws Starved {
    if (first < Rdb.LENGTH_14_BITS) {
      return first;
    }
    if (first < Rdb.LENGTH_32_BITS) {
      return ((long) first - Rdb.LENGTH_14_BITS) << Byte.SIZE | readByte();
    }
    if (first == Rdb.LENGTH_32_BITS) {
      return Integer.toUnsignedLong(Integer.reverseBytes(readInt()));
    }
    long length = first == Rdb.LENGTH_64_BITS ? Long.reverseBytes(readLong()) : -1;
    if (length < 0) {
      throw new RdbException("a length is malformed");
    }
    return length;
  }

  private long take(int count) throws Starved {
    if (position + count > bytes.size()) {
      position = committed;
      throw new Starved();
    }
    position += count;
    return bytes.address() + position - count;
  }
}
