package dev.redoubt.server.lua.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Spells numbers as C's {@code printf} does: from the exact value, with ties going to even. */
public final class NumberFormat {
  /** How many digits {@code tostring} and concatenation keep. */
  public static final int DIGITS = 14;

  private static final double FIRST_WITH_EXPONENT = 1e14;
  private static final int MIN_PLAIN_EXPONENT = -4;

  private static final double MAX_SAFELY_SCALED = 1e12;
  private static final double CLEAR_OF_A_TIE = 0.49;

  private NumberFormat() {}

  /** Lua's own spelling, {@code %.14g}. */
  public static LuaString spell(double value) {

    return spell(value, DIGITS);
  }

  /** {@code %g} with its sign. */
  public static LuaString spell(double value, int digits) {
    long whole = (long) value;
    if (whole == value && !isNegative(value) && value < FIRST_WITH_EXPONENT && digits == DIGITS) {
      return spellDigits(whole);
    }
    String magnitude = general(Math.abs(value), digits, false);
    return LuaString.of(isNegative(value) ? "-" + magnitude : magnitude);
  }

  /** True for -0 too, and for the NaN that prints as {@code -nan}. */
  public static boolean isNegative(double value) {
    return Double.doubleToRawLongBits(value) < 0;
  }

  /** {@code %f} */
  public static String fixed(double magnitude, int decimals) {
    if (!Double.isFinite(magnitude)) {
      return special(magnitude);
    }
    // Scaling errs far too little to matter, unless the result is large or nearly a tie.
    double scaled = magnitude * Math.pow(10, decimals);
    if (scaled < MAX_SAFELY_SCALED && Math.abs(scaled - Math.rint(scaled)) < CLEAR_OF_A_TIE) {
      return BigDecimal.valueOf(Math.round(scaled), decimals).toPlainString();
    }
    return new BigDecimal(magnitude).setScale(decimals, RoundingMode.HALF_EVEN).toPlainString();
  }

  /** {@code %e} */
  public static String scientific(double magnitude, int decimals) {
    if (!Double.isFinite(magnitude)) {
      return special(magnitude);
    }
    return withExponent(round(magnitude, decimals + 1), decimals + 1);
  }

  /** {@code %g}, or with {@code keepZeros} {@code %#g}. */
  public static String general(double magnitude, int digits, boolean keepZeros) {
    if (!Double.isFinite(magnitude)) {
      return special(magnitude);
    }
    BigDecimal rounded = round(magnitude, digits).stripTrailingZeros();
    int shown = keepZeros ? digits : rounded.precision();
    int exponent = exponent(rounded);
    return exponent < MIN_PLAIN_EXPONENT || exponent >= digits
        ? withExponent(rounded, shown)
        : rounded.setScale(shown - 1 - exponent).toPlainString();
  }

  private static LuaString spellDigits(long whole) {
    int length = 1;
    for (long power = 10; power <= whole; power *= 10) {
      length++;
    }
    byte[] digits = new byte[length];
    for (long rest = whole; length > 0; rest /= 10) {
      digits[--length] = (byte) ('0' + rest % 10);
    }
    return LuaString.wrap(digits);
  }

  private static BigDecimal round(double magnitude, int digits) {
    MathContext context = new MathContext(digits, RoundingMode.HALF_EVEN);
    if (digits <= DIGITS && magnitude >= Double.MIN_NORMAL) {
      // The shortest spelling is far cheaper, and rounds alike unless it is itself a tie.
      BigDecimal shortest = BigDecimal.valueOf(magnitude).stripTrailingZeros();
      if (shortest.precision() != digits + 1) {
        return shortest.round(context);
      }
    }
    return new BigDecimal(magnitude, context);
  }

  private static String withExponent(BigDecimal number, int digits) {
    int exponent = exponent(number);
    return number.scaleByPowerOfTen(-exponent).setScale(digits - 1).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + (Math.abs(exponent) < 10 ? "0" : "")
        + Math.abs(exponent);
  }

  private static int exponent(BigDecimal number) {
    return number.precision() - number.scale() - 1;
  }

  private static String special(double value) {
    return Double.isNaN(value) ? "nan" : "inf";
  }
}
