package dev.redoubt.bytes;

import java.util.stream.LongStream;

/** Longs in decimal. Only one spelling of each is accepted: no plus, spaces, or leading zeros. */
public final class Integers {
  /** The length of {@code Long.MIN_VALUE}. */
  public static final int MAX_LENGTH = 20;

  /** What {@link #parse} gives for a misspelling, and for {@code Long.MIN_VALUE} itself. */
  private static final long SUSPECT = Long.MIN_VALUE;

  private static final Slice SMALLEST = Slice.constant(Long.toString(Long.MIN_VALUE));

  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(MAX_LENGTH - 1).toArray();

  /** The least number whose digits do not fit a word. */
  private static final long WORD_LIMIT = 100_000_000;

  private static final long ZEROS = 0x3030_3030_3030_3030L;

  private Integers() {}

  public static boolean isValid(Slice text) {
    return isValid(text, parse(text));
  }

  /** As {@link #isValid(Slice)}, for a caller that has already parsed the text. */
  public static boolean isValid(Slice text, long parsed) {
    return parsed != SUSPECT || text.contentEquals(SMALLEST);
  }

  /** The number that {@code text} spells, provided that {@link #isValid} holds. */
  public static long parse(Slice text) {
    long next = text.address();
    long end = next + text.length();
    if (next == end) {
      return SUSPECT;
    }
    boolean negative = Memory.getByte(next) == '-';
    if (negative) {
      next++;
    }
    if (next == end || end - next >= MAX_LENGTH) {
      return SUSPECT;
    }
    if (Memory.getByte(next) == '0') {
      return text.length() == 1 ? 0 : SUSPECT;
    }
    long magnitude = 0;
    for (; next < end; next++) {
      int digit = Memory.getByte(next) - '0';
      if (digit < 0 || digit > 9) {
        return SUSPECT;
      }
      magnitude = magnitude * 10 + digit;
    }
    // Nineteen digits fit 64 unsigned bits, so overflow shows in the sign.
    if (magnitude < 0) {
      return SUSPECT;
    }
    return negative ? -magnitude : magnitude;
  }

  public static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  /** How many characters {@code value} takes. */
  public static int length(long value) {
    if (value == Long.MIN_VALUE) {
      return MAX_LENGTH;
    }
    long magnitude = Math.abs(value) | 1;
    // A bit is worth about 1233/4096 of a digit, which gives the count or one less.
    int digits = ((Long.SIZE - Long.numberOfLeadingZeros(magnitude)) * 1233) >> 12;
    return digits + (magnitude >= powerOfTen(digits) ? 1 : 0) + (value < 0 ? 1 : 0);
  }

  /** The digits of a {@code magnitude} that is not negative, on the heap. */
  public static byte[] spell(long magnitude) {
    byte[] text = new byte[length(magnitude)];
    long rest = magnitude;
    for (int at = text.length - 1; at >= 0; at--, rest /= 10) {
      text[at] = (byte) ('0' + rest % 10);
    }
    return text;
  }

  /** Spells {@code value} at {@code address} and returns its length. */
  public static int write(long value, long address) {
    if (value < 0 || value >= WORD_LIMIT) {
      return writeAny(value, address);
    }
    // The length is not taken from the digits, so that what follows need not wait for those.
    int length = length(value);
    long digits = eightDigits(value) | ZEROS;
    Memory.putUpTo8(address, length, digits >>> (Long.SIZE - length * Byte.SIZE));
    return length;
  }

  private static int writeAny(long value, long address) {
    if (value == Long.MIN_VALUE) {
      SMALLEST.copyTo(address);
      return MAX_LENGTH;
    }
    if (value < 0) {
      Memory.putByte(address, '-');
      return 1 + write(-value, address + 1);
    }
    int leading = write(value / WORD_LIMIT, address);
    Memory.putLong(address + leading, eightDigits(value % WORD_LIMIT) | ZEROS);
    return leading + Long.BYTES;
  }

  /**
   * One in each byte, the first lowest. The number is cut in two, and then all the parts at once,
   * twice. A multiplication and a shift stand for each division.
   */
  private static long eightDigits(long value) {
    long tenThousands = (value * 109_951_163) >>> 40;
    long fours = tenThousands | (value - tenThousands * 10_000) << Integer.SIZE;
    long hundreds = ((fours * 10_486) >>> 20) & 0x7F_0000_007FL;
    long twos = hundreds | (fours - hundreds * 100) << Short.SIZE;
    long tens = ((twos * 103) >>> 10) & 0x000F_000F_000F_000FL;
    return tens | (twos - tens * 10) << Byte.SIZE;
  }
}
