package dev.redoubt.bytes;

/**
 * Multiplies by a power of ten and rounds correctly, or says that it cannot.
 *
 * <p>Ten to the n is five to the n with a shifted exponent. Each power of five is kept as the sum
 * of two doubles, so a product is known to more than 90 bits. That settles how it rounds unless it
 * all but lies on a tie, which is left to the caller's exact and slow arithmetic.
 */
final class PowersOfTen {
  static final long UNDECIDED = -1;

  /** Digits below this still fit a long after they are rounded to a double. */
  static final long DIGITS_LIMIT = 9_000_000_000_000_000_000L;

  private static final int MAX_POWER = 350;
  private static final double MAX_RELATIVE_ERROR = 0x1p-90;
  private static final double MAX_ERROR = DIGITS_LIMIT * MAX_RELATIVE_ERROR;

  // Five to the n is at n + MAX_POWER: the nearest double, and what that lacks.
  private static final double[] FIVES = new double[2 * MAX_POWER + 1];
  private static final double[] RESTS = new double[FIVES.length];

  static {
    FIVES[MAX_POWER] = 1;
    for (int up = MAX_POWER, down = MAX_POWER; down > 0; up++, down--) {
      double product = FIVES[up] * 5;
      store(up + 1, product, restOfProduct(5, up));
      double quotient = FIVES[down] / 5;
      store(down - 1, quotient, (Math.fma(-quotient, 5, FIVES[down]) + RESTS[down]) / 5);
    }
  }

  private PowersOfTen() {}

  /** The double nearest to the product, or NaN if that is undecided or no normal double. */
  static double nearestDouble(long digits, int power) {
    double factor = (double) digits;
    if (power == 0 || digits == 0) {
      return factor;
    }
    if (Math.abs(power) > MAX_POWER) {
      return Double.NaN;
    }
    int index = power + MAX_POWER;
    double product = factor * FIVES[index];
    double rest = restOfProduct(factor, index) + (double) (digits - (long) factor) * FIVES[index];
    double error = product * MAX_RELATIVE_ERROR;
    double least = product + (rest - error);
    double value = least * twoToThe(power);
    boolean isNormal = value > Double.MIN_NORMAL && value <= Double.MAX_VALUE;
    return isNormal && least == product + (rest + error) ? value : Double.NaN;
  }

  /** The whole number nearest to the product, or {@link #UNDECIDED}, also if it is too large. */
  static long nearestLong(double magnitude, int power) {
    if (Math.abs(power) > MAX_POWER) {
      return UNDECIDED;
    }
    int index = power + MAX_POWER;
    double factor = magnitude * twoToThe(power);
    double product = factor * FIVES[index];
    double whole = Math.rint(product);
    double rest = (product - whole) + restOfProduct(factor, index);
    double carry = Math.rint(rest);
    return product < (double) DIGITS_LIMIT && Math.abs(rest - carry) < 0.5 - MAX_ERROR
        ? (long) whole + (long) carry
        : UNDECIDED;
  }

  /** What {@code factor * FIVES[index]} lacks of the true product. */
  private static double restOfProduct(double factor, int index) {
    return Math.fma(factor, FIVES[index], -(factor * FIVES[index])) + factor * RESTS[index];
  }

  private static double twoToThe(int power) {
    return Double.longBitsToDouble((long) (power + Double.MAX_EXPONENT) << (Double.PRECISION - 1));
  }

  private static void store(int index, double most, double rest) {
    FIVES[index] = most + rest;
    RESTS[index] = rest - (FIVES[index] - most);
  }
}
