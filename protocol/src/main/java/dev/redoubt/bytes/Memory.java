package dev.redoubt.bytes;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;

/**
 * Loads and stores at native addresses: little-endian, unaligned and unchecked.
 *
 * <p>One constant segment spans the address space, so the JIT folds its liveness and bounds checks
 * away. The caller answers for every address.
 */
public final class Memory {
  private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);
  private static final ValueLayout.OfShort SHORT =
      ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(LITTLE_ENDIAN);
  private static final ValueLayout.OfInt INT =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(LITTLE_ENDIAN);
  private static final ValueLayout.OfLong LONG =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(LITTLE_ENDIAN);

  private Memory() {}

  /** The byte at {@code address}, from 0 to 255. */
  public static int getByte(long address) {
    return ALL.get(JAVA_BYTE, address) & 0xFF;
  }

  public static void putByte(long address, int value) {
    ALL.set(JAVA_BYTE, address, (byte) value);
  }

  /** The two bytes at {@code address}, from 0 to 65535. */
  public static int getShort(long address) {
    return ALL.get(SHORT, address) & 0xFFFF;
  }

  public static void putShort(long address, int value) {
    ALL.set(SHORT, address, (short) value);
  }

  public static int getInt(long address) {
    return ALL.get(INT, address);
  }

  public static void putInt(long address, int value) {
    ALL.set(INT, address, value);
  }

  public static long getLong(long address) {
    return ALL.get(LONG, address);
  }

  public static void putLong(long address, long value) {
    ALL.set(LONG, address, value);
  }

  public static double getDouble(long address) {
    return Double.longBitsToDouble(getLong(address));
  }

  public static void putDouble(long address, double value) {
    putLong(address, Double.doubleToRawLongBits(value));
  }

  /** The ranges may overlap. */
  public static void copy(long from, long to, long length) {
    if (length < Long.BYTES || length > 4 * Long.BYTES) {
      MemorySegment.copy(ALL, from, ALL, to, length);
      return;
    }
    // Most keys and values are this short. Four words that may overlap cover them with no loop.
    long last = length - Long.BYTES;
    long second = Math.min(Long.BYTES, last);
    long a = getLong(from);
    long b = getLong(from + second);
    long c = getLong(from + last - second);
    long d = getLong(from + last);
    putLong(to, a);
    putLong(to + second, b);
    putLong(to + last - second, c);
    putLong(to + last, d);
  }

  public static void copy(byte[] from, int offset, long to, int length) {
    MemorySegment.copy(from, offset, ALL, JAVA_BYTE, to, length);
  }

  public static void copy(long from, byte[] to, int offset, int length) {
    MemorySegment.copy(ALL, JAVA_BYTE, from, to, offset, length);
  }

  public static void copy(long[] from, long to, int bytes) {
    MemorySegment.copy(MemorySegment.ofArray(from), 0, ALL, to, bytes);
  }

  public static void copy(long from, long[] to, int bytes) {
    MemorySegment.copy(ALL, from, MemorySegment.ofArray(to), 0, bytes);
  }

  public static void fill(long address, long length, int value) {
    ALL.asSlice(address, length).fill((byte) value);
  }

  public static boolean equal(long first, long second, int length) {
    if (length < Long.BYTES) {
      return getUpTo7(first, length) == getUpTo7(second, length);
    }
    int last = length - Long.BYTES;
    for (int i = 0; i < last; i += Long.BYTES) {
      if (getLong(first + i) != getLong(second + i)) {
        return false;
      }
    }
    return getLong(first + last) == getLong(second + last);
  }

  /** Orders two ranges of one length by their unsigned bytes. */
  public static int compare(long first, long second, int length) {
    int i = 0;
    for (; i <= length - Long.BYTES; i += Long.BYTES) {
      long a = getLong(first + i);
      long b = getLong(second + i);
      if (a != b) {
        return compareWords(a, b);
      }
    }
    return compareWords(getUpTo7(first + i, length - i), getUpTo7(second + i, length - i));
  }

  private static int compareWords(long a, long b) {
    return Long.compareUnsigned(Long.reverseBytes(a), Long.reverseBytes(b));
  }

  /** Fewer than eight bytes as a little-endian number, without reading past them. */
  public static long getUpTo7(long address, int length) {
    if (length >= Integer.BYTES) {
      int last = length - Integer.BYTES;
      return Integer.toUnsignedLong(getInt(address))
          | Integer.toUnsignedLong(getInt(address + last)) << (8 * last);
    }
    if (length >= Short.BYTES) {
      return getShort(address) | getByte(address + length - 1) << (8 * (length - 1));
    }
    return length == 0 ? 0 : getByte(address);
  }

  /** A view for the JDK's channels and checksums. */
  public static ByteBuffer view(long address, int length) {
    return ALL.asSlice(address, length).asByteBuffer();
  }
}
