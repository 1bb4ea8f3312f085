package dev.redoubt.bytes;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.netty.util.internal.PlatformDependent;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Loads and stores at native addresses: little-endian, unaligned, and unchecked unless {@link
 * CheckedHeap} is on.
 *
 * <p>The caller answers for every address. Single values go through Netty's intrinsics and not the
 * foreign memory API, which took twice as long to warm up and left requests a tenth slower.
 */
public final class Memory {
  private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  /**
   * A garbage collection waits for an intrinsic to end, with all other threads stopped, so a huge
   * fill would silence the node towards its group. It does not wait for the C library.
   */
  private static final int LONG_FILL_BYTES = 1024 * 1024;

  /** From this length the C library copies faster, as it picks its way to suit the processor. */
  private static final int LONG_COPY_BYTES = 16 * 1024;

  /** Up to this, a segment's checks cost more than the copy. */
  private static final int SHORT_ARRAY_BYTES = 64;

  static {
    if (!PlatformDependent.hasUnsafe() || !ByteOrder.nativeOrder().equals(LITTLE_ENDIAN)) {
      throw new UnsupportedOperationException(
          "Redoubt needs a little-endian machine and --sun-misc-unsafe-memory-access=allow");
    }
  }

  private Memory() {}

  /** The byte at {@code address}, from 0 to 255. */
  public static int getByte(long address) {
    return PlatformDependent.getByte(checked(address, 1)) & 0xFF;
  }

  /** A load that only brings memory into the cache. It may lie just past a block. */
  public static int warm(long address) {
    return PlatformDependent.getByte(address);
  }

  public static void putByte(long address, int value) {
    PlatformDependent.putByte(checked(address, 1), (byte) value);
  }

  /** The two bytes at {@code address}, from 0 to 65535. */
  public static int getShort(long address) {
    return PlatformDependent.getShort(checked(address, Short.BYTES)) & 0xFFFF;
  }

  public static void putShort(long address, int value) {
    PlatformDependent.putShort(checked(address, Short.BYTES), (short) value);
  }

  public static int getInt(long address) {
    return PlatformDependent.getInt(checked(address, Integer.BYTES));
  }

  public static void putInt(long address, int value) {
    PlatformDependent.putInt(checked(address, Integer.BYTES), value);
  }

  public static long getLong(long address) {
    return PlatformDependent.getLong(checked(address, Long.BYTES));
  }

  /** A load whose later bytes may lie past the block, for a caller that throws those away. */
  public static long getLongAndExcess(long address) {
    return PlatformDependent.getLong(checked(address, 1));
  }

  public static void putLong(long address, long value) {
    PlatformDependent.putLong(checked(address, Long.BYTES), value);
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
      copyAny(checked(from, length), checked(to, length), length);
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

  private static void copyAny(long from, long to, long length) {
    if (length < Long.BYTES) {
      putUpTo8(to, (int) length, getUpTo7(from, (int) length));
    } else if (length < LONG_COPY_BYTES) {
      PlatformDependent.copyMemory(from, to, length);
    } else {
      Libc.move(from, to, length);
    }
  }

  public static void copy(byte[] from, int offset, long to, int length) {
    if (length > SHORT_ARRAY_BYTES) {
      MemorySegment.copy(from, offset, ALL, JAVA_BYTE, checked(to, length), length);
      return;
    }
    int i = 0;
    for (; i <= length - Long.BYTES; i += Long.BYTES) {
      putLong(to + i, Lanes.read(from, offset + i));
    }
    for (; i < length; i++) {
      putByte(to + i, from[offset + i]);
    }
  }

  public static void copy(long from, byte[] to, int offset, int length) {
    if (length > SHORT_ARRAY_BYTES) {
      MemorySegment.copy(ALL, JAVA_BYTE, checked(from, length), to, offset, length);
      return;
    }
    int i = 0;
    for (; i <= length - Long.BYTES; i += Long.BYTES) {
      Lanes.write(to, offset + i, getLong(from + i));
    }
    for (; i < length; i++) {
      to[offset + i] = (byte) getByte(from + i);
    }
  }

  public static void copy(long[] from, long to, int bytes) {
    MemorySegment.copy(MemorySegment.ofArray(from), 0, ALL, checked(to, bytes), bytes);
  }

  public static void copy(long from, long[] to, int bytes) {
    MemorySegment.copy(ALL, checked(from, bytes), MemorySegment.ofArray(to), 0, bytes);
  }

  public static void fill(long address, long length, int value) {
    if (length < LONG_FILL_BYTES) {
      PlatformDependent.setMemory(checked(address, length), length, (byte) value);
    } else {
      Libc.fill(checked(address, length), length, value);
    }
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

  /** The lowest {@code length} bytes of a little-endian number, without writing past them. */
  public static void putUpTo8(long address, int length, long bytes) {
    if (length >= Integer.BYTES) {
      int last = length - Integer.BYTES;
      putInt(address, (int) bytes);
      putInt(address + last, (int) (bytes >>> (8 * last)));
    } else if (length > 0) {
      putByte(address, (int) bytes);
      putByte(address + length / 2, (int) bytes >>> (8 * (length / 2)));
      putByte(address + length - 1, (int) bytes >>> (8 * (length - 1)));
    }
  }

  /** A view for the JDK's channels and checksums. */
  public static ByteBuffer view(long address, int length) {
    return ALL.asSlice(checked(address, length), length).asByteBuffer();
  }

  private static long checked(long address, long bytes) {
    if (CheckedHeap.ON) {
      CheckedHeap.check(address, bytes);
    }
    return address;
  }
}
