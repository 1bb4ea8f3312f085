package dev.redoubt.bytes;

import java.math.BigInteger;

/**
 * Spells a double in few digits, found by Grisu2 (Loitsch, "Printing Floating-Point Numbers Quickly
 * and Accurately with Integers", 2010).
 *
 * <p>The digits always read back as the same double, but now and then there is a shorter or nearer
 * choice, which the JDK would make. Redis uses Grisu2, and clients compare scores as text.
 */
final class Digits {
  private static final int FRACTION_BITS = 52;
  private static final long HIDDEN_BIT = 1L << FRACTION_BITS;
  private static final int EXPONENT_BIAS = Double.MAX_EXPONENT + FRACTION_BITS;

  private static final int MAX_PLAIN_ZEROS = 7;
  private static final int MAX_PLAIN_DECIMALS = 6;
  private static final int MAX_PLAIN_EXPONENT = 3;

  // Scaling leaves this many bits after the point, so the whole part fits an int.
  private static final int MIN_POINT = 32;
  private static final int MAX_POINT = 60;

  // Every eighth power of ten, as a 64-bit significand times a power of two.
  private static final int FIRST_POWER = -348;
  private static final int POWER_STEP = 8;
  private static final int POWERS = 87;
  private static final long[] SIGNIFICANDS = new long[POWERS];
  private static final int[] EXPONENTS = new int[POWERS];
  private static final double DIGITS_PER_BIT = Math.log10(2);

  static {
    int headroomBits = 2048;
    for (int i = 0; i < POWERS; i++) {
      int power = FIRST_POWER + i * POWER_STEP;
      BigInteger exact =
          BigInteger.TEN
              .pow(Math.max(power, 0))
              .shiftLeft(headroomBits)
              .divide(BigInteger.TEN.pow(Math.max(-power, 0)));
      int excess = exact.bitLength() - Long.SIZE;
      SIGNIFICANDS[i] = exact.shiftRight(excess - 1).add(BigInteger.ONE).shiftRight(1).longValue();
      EXPONENTS[i] = excess - headroomBits;
    }
  }

  private Digits() {}

  /** Spells a positive, finite {@code value} at {@code address} and returns its length. */
  static int write(double value, long address) {
    long bits = Double.doubleToRawLongBits(value);
    int biased = (int) (bits >>> FRACTION_BITS);
    long significand = (bits & (HIDDEN_BIT - 1)) | (biased == 0 ? 0 : HIDDEN_BIT);
    int shift = Long.numberOfLeadingZeros(significand);
    int exponent = Math.max(biased, 1) - EXPONENT_BIAS - shift;

    // Anything between the midpoints to the two neighbouring doubles reads back as this one.
    long middle = significand << shift;
    long halfStep = 1L << (shift - 1);
    long lower = middle - (significand == HIDDEN_BIT ? halfStep / 2 : halfStep);
    int index = powerFor(exponent);
    long top = scale(middle + halfStep, index) - 1;
    long width = top - (scale(lower, index) + 1);
    int power = -(FIRST_POWER + index * POWER_STEP);
    return cut(top, width, top - scale(middle, index), point(exponent, index), power, address);
  }

  /** Sometimes two powers would do. Starting from this estimate picks the one that Redis does. */
  private static int powerFor(int exponent) {
    int index = ((int) (-(exponent + POWERS) * DIGITS_PER_BIT) - FIRST_POWER) / POWER_STEP;
    while (point(exponent, index) > MAX_POINT) {
      index++;
    }
    while (point(exponent, index) < MIN_POINT) {
      index--;
    }
    return index;
  }

  private static int point(int exponent, int index) {
    return -(exponent + EXPONENTS[index] + Long.SIZE);
  }

  private static long scale(long significand, int index) {
    long factor = SIGNIFICANDS[index];
    return Math.unsignedMultiplyHigh(significand, factor) + ((significand * factor) >>> 63);
  }

  /**
   * Keeps as few digits of {@code top} as leave a number within {@code width} of it. The value
   * itself lies {@code distance} below {@code top}. All three are unsigned, with {@code point} bits
   * after the point, and in units of ten to the {@code power}.
   */
  private static int cut(long top, long width, long distance, int point, int power, long address) {
    long unit = 1L << point;
    long digits = top >>> point;
    long rest = top & (unit - 1);
    if (rest > width) {
      do {
        rest *= 10;
        digits = digits * 10 + (rest >>> point);
        rest &= unit - 1;
        width *= 10;
        distance *= 10;
        power--;
      } while (!isLess(rest, width));
    } else {
      while (digits >= 10 && !isLess(width, rest + digits % 10 * unit)) {
        rest += digits % 10 * unit;
        digits /= 10;
        unit *= 10;
        power++;
      }
    }
    return layOut(digits - stepsDown(rest, unit, width, distance), power, address);
  }

  /** How far to lower the last digit to come nearest to the value. */
  private static int stepsDown(long rest, long unit, long width, long distance) {
    int steps = 0;
    for (long below = rest;
        isLess(below, distance)
            && !isLess(width - below, unit)
            && (isLess(below + unit, distance)
                || isLess(below + unit - distance, distance - below));
        below += unit) {
      steps++;
    }
    return steps;
  }

  /** Spells {@code digits} times ten to the {@code power}, with an exponent where Redis has one. */
  private static int layOut(long digits, int power, long address) {
    int count = Integers.write(digits, address);
    int exponent = count + power - 1;
    if (power >= 0 && power <= MAX_PLAIN_ZEROS) {
      Memory.fill(address + count, power, '0');
      return count + power;
    }
    if (power < 0 && (-power <= MAX_PLAIN_DECIMALS || Math.abs(exponent) <= MAX_PLAIN_EXPONENT)) {
      int zeros = Math.max(-exponent, 0);
      if (zeros > 0) {
        Memory.copy(address, address + zeros, count);
        Memory.fill(address, zeros, '0');
      }
      return insertPoint(address, zeros + count, -power);
    }
    int length = insertPoint(address, count, count - 1);
    Memory.putShort(address + length, 'e' | (exponent < 0 ? '-' : '+') << Byte.SIZE);
    return length + 2 + Integers.write(Math.abs(exponent), address + length + 2);
  }

  private static int insertPoint(long address, int length, int decimals) {
    if (decimals == 0) {
      return length;
    }
    long point = address + length - decimals;
    Memory.copy(point, point + 1, decimals);
    Memory.putByte(point, '.');
    return length + 1;
  }

  private static boolean isLess(long first, long second) {
    return Long.compareUnsigned(first, second) < 0;
  }
}
