package dev.redoubt.bytes;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * A finite double in decimal digits, spelled as C's {@code printf} does: rounded from the exact
 * value, with ties going to even.
 */
public final class Decimal {
  private static final int MIN_PLAIN_EXPONENT = -4;
  private static final double DIGITS_PER_BIT = Math.log10(2);

  private final boolean negative;
  private final byte[] digits;

  /** The power of ten that the first digit stands for. */
  private final int exponent;

  /** Rounds to so many places after the point, or before it if they are negative. */
  private Decimal(double value, int places) {
    double magnitude = Math.abs(value);
    long scaled = PowersOfTen.nearestLong(magnitude, places);
    negative = Math.copySign(1, value) < 0;
    digits =
        scaled == PowersOfTen.UNDECIDED ? exactDigits(magnitude, places) : Integers.spell(scaled);
    exponent = digits.length - 1 - places;
  }

  /** {@code %f} */
  public static byte[] fixed(double value, int decimals) {
    return new Decimal(value, decimals).plain(decimals);
  }

  /** {@code %e} */
  public static byte[] scientific(double value, int decimals) {
    return round(value, decimals + 1).withExponent(decimals);
  }

  /** {@code %g}, or with {@code keepZeros} {@code %#g}. */
  public static byte[] general(double value, int precision, boolean keepZeros) {
    Decimal rounded = round(value, precision);
    int shown = keepZeros ? precision : rounded.lengthWithoutZeros();
    return rounded.exponent < MIN_PLAIN_EXPONENT || rounded.exponent >= precision
        ? rounded.withExponent(shown - 1)
        : rounded.plain(Math.max(shown - 1 - rounded.exponent, 0));
  }

  /** The binary exponent gives the decimal one, or one less. */
  private static Decimal round(double value, int precision) {
    if (value == 0) {
      return new Decimal(value, 0);
    }
    int lift = Math.abs(value) < Double.MIN_NORMAL ? Double.PRECISION : 0;
    int twos = Math.getExponent(value * (double) (1L << lift)) - lift;
    int places = precision - 1 - (int) Math.floor(twos * DIGITS_PER_BIT);
    Decimal rounded = new Decimal(value, places);
    return rounded.digits.length > precision ? new Decimal(value, places - 1) : rounded;
  }

  private static byte[] exactDigits(double magnitude, int places) {
    BigDecimal rounded = new BigDecimal(magnitude).setScale(places, RoundingMode.HALF_EVEN);
    return rounded.unscaledValue().toString().getBytes(US_ASCII);
  }

  private int lengthWithoutZeros() {
    int length = digits.length;
    while (length > 1 && digits[length - 1] == '0') {
      length--;
    }
    return length;
  }

  private byte[] plain(int decimals) {
    return layOut(Math.min(exponent, 0), Math.max(exponent, 0) + 1, decimals, 0);
  }

  private byte[] withExponent(int decimals) {
    int rest = Math.abs(exponent);
    int exponentDigits = Math.max(Integers.length(rest), 2);
    byte[] text = layOut(0, 1, decimals, 2 + exponentDigits);
    int at = text.length;
    for (int i = 0; i < exponentDigits; i++, rest /= 10) {
      text[--at] = (byte) ('0' + rest % 10);
    }
    text[--at] = (byte) (exponent < 0 ? '-' : '+');
    text[--at] = 'e';
    return text;
  }

  /** The sign, and the digits from {@code first} on. There are zeros before and after them all. */
  private byte[] layOut(int first, int wholes, int decimals, int spareBytes) {
    int at = negative ? 1 : 0;
    byte[] text = new byte[at + wholes + (decimals == 0 ? 0 : 1 + decimals) + spareBytes];
    text[0] = '-';
    for (int i = first; i < first + wholes + decimals; i++) {
      if (i == first + wholes) {
        text[at++] = '.';
      }
      text[at++] = i >= 0 && i < digits.length ? digits[i] : (byte) '0';
    }
    return text;
  }
}
