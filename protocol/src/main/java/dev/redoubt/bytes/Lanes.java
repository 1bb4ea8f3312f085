package dev.redoubt.bytes;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** A long as eight bytes that are handled at once, the first lowest. */
public final class Lanes {
  private static final long LOW_BITS = 0x0101_0101_0101_0101L;
  private static final long HIGH_BITS = LOW_BITS << 7;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private Lanes() {}

  public static long read(byte[] bytes, int index) {
    return (long) WORDS.get(bytes, index);
  }

  public static void write(byte[] bytes, int index, long lanes) {
    WORDS.set(bytes, index, lanes);
  }

  /** {@code value} is from 0 to 255. */
  public static long filledWith(int value) {
    return value * LOW_BITS;
  }

  public static boolean hasZero(long lanes) {
    return marks(lanes) != 0;
  }

  public static int firstZero(long lanes) {
    return Long.numberOfTrailingZeros(marks(lanes)) / Byte.SIZE;
  }

  /** Subtracting one sets the high bit of a zero. The borrow misleads only in later lanes. */
  private static long marks(long lanes) {
    return (lanes - LOW_BITS) & ~lanes & HIGH_BITS;
  }
}
