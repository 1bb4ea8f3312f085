package dev.redoubt.bytes;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;

/** Doubles in text, spelled as Redis spells them. */
public final class Doubles {
  public static final int MAX_LENGTH = 32;

  /** Whole numbers up to here are written in full. */
  private static final double LARGEST_PLAIN_INTEGER = 0x1p62;

  private Doubles() {}

  /** Spells {@code value} at {@code address} and returns its length. */
  public static int write(double value, long address) {
    long whole = (long) value;
    if (whole == value && whole != 0 && Math.abs(value) <= LARGEST_PLAIN_INTEGER) {
      return Integers.write(whole, address);
    }
    byte[] text = spell(value).getBytes(US_ASCII);
    Memory.copy(text, 0, address, text.length);
    return text.length;
  }

  private static String spell(double value) {
    if (Double.isNaN(value)) {
      return "nan";
    }
    if (Math.copySign(1, value) < 0) {
      return "-" + spell(-value);
    }
    if (Double.isInfinite(value)) {
      return "inf";
    }
    BigDecimal shortest = BigDecimal.valueOf(value).stripTrailingZeros();
    int decimals = shortest.scale();
    int exponent = shortest.precision() - decimals - 1;
    boolean plain = decimals <= 0 ? decimals > -8 : decimals < 7 || Math.abs(exponent) < 4;
    if (plain) {
      return shortest.toPlainString();
    }
    String mantissa = shortest.scaleByPowerOfTen(-exponent).toPlainString();
    return mantissa + (exponent < 0 ? "e" : "e+") + exponent;
  }
}
