package dev.redoubt.server.command;

import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Slice;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@link ExtendedFloat}s as C's {@code strtold} does. */
public final class ExtendedFloats {
  private static final int MAX_TEXT_BYTES = 5 * 1024 - 1;

  /** A written exponent beyond this is out of range whatever the digits are. */
  private static final int MAX_WRITTEN_EXPONENT = 40_000;

  /** On either side of the point. They leave a word {@link #SPARE_BITS}. */
  private static final int MAX_PLAIN_DIGITS = 18;

  private static final int SPARE_BITS = 4;
  private static final long SCALE = Integers.powerOfTen(MAX_PLAIN_DIGITS);
  private static final long RECIPROCAL =
      BigInteger.TWO.pow(127 - SPARE_BITS).divide(BigInteger.valueOf(SCALE)).longValue();

  private static final Pattern INFINITE = Pattern.compile("(?i)[+-]?inf(inity)?");
  private static final Pattern DECIMAL =
      Pattern.compile("(?i)[+-]?(?=\\.?\\d)(\\d*+)\\.?(\\d*+)(?:e([+-]?\\d+))?");
  private static final Pattern HEXADECIMAL =
      Pattern.compile(
          "(?i)[+-]?0x(?=\\.?\\p{XDigit})(\\p{XDigit}*+)\\.?(\\p{XDigit}*+)(?:p([+-]?\\d+))?");

  private ExtendedFloats() {}

  /** Null if the text is no number, or one too large or too small to be held. */
  public static @Nullable ExtendedFloat parse(Slice text) {
    ExtendedFloat plain = parsePlain(text);
    return plain == null && text.length() <= MAX_TEXT_BYTES ? parseAny(text.toLatin1()) : plain;
  }

  /** Reads the usual spellings, and gives null for all others. */
  private static @Nullable ExtendedFloat parsePlain(Slice text) {
    int end = text.length();
    if (end == 0 || end > 2 * MAX_PLAIN_DIGITS + 2) {
      return null;
    }
    boolean isNegative = text.byteAt(0) == '-';
    int start = isNegative ? 1 : 0;
    int point = text.indexOf('.', start);
    long whole = digits(text, start, point < 0 ? end : point);
    long decimals = point < 0 ? 0 : digits(text, point + 1, end);
    if (whole < 0 || decimals < 0) {
      return null;
    }
    long scaled =
        point < 0 ? 0 : decimals * Integers.powerOfTen(MAX_PLAIN_DIGITS - (end - point - 1));
    return fromParts(isNegative, whole, scaled);
  }

  /** -1 unless the range holds from one to {@link #MAX_PLAIN_DIGITS} digits. */
  private static long digits(Slice text, int from, int to) {
    if (from == to || to - from > MAX_PLAIN_DIGITS) {
      return -1;
    }
    long number = 0;
    for (int i = from; i < to; i++) {
      int digit = text.byteAt(i) - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      number = number * 10 + digit;
    }
    return number;
  }

  /** Of {@code whole + decimals / SCALE}, by long division in words. */
  private static ExtendedFloat fromParts(boolean isNegative, long whole, long decimals) {
    long first = nextWord(decimals);
    long remainder = -first * SCALE;
    if (whole == 0) {
      long second = nextWord(remainder);
      long inexact = second * SCALE == 0 ? 0 : 1;
      return ExtendedFloat.nearest(isNegative, first, second | inexact, -Long.SIZE);
    }
    long high = whole << SPARE_BITS | first >>> (Long.SIZE - SPARE_BITS);
    long low = first << SPARE_BITS | (remainder == 0 ? 0 : 1);
    return ExtendedFloat.nearest(isNegative, high, low, -SPARE_BITS);
  }

  /** {@code remainder * 2^64 / SCALE}. The estimate is short by so little that the rest fits. */
  private static long nextWord(long remainder) {
    long estimate = 2 * Math.unsignedMultiplyHigh(remainder << SPARE_BITS, RECIPROCAL);
    long rest = -estimate * SCALE;
    return estimate + rest / SCALE;
  }

  private static @Nullable ExtendedFloat parseAny(String text) {
    boolean isNegative = text.startsWith("-");
    Matcher number = DECIMAL.matcher(text);
    boolean decimal = number.matches();
    if (!decimal && !number.usePattern(HEXADECIMAL).matches()) {
      ExtendedFloat infinity = ExtendedFloat.INFINITY;
      return INFINITE.matcher(text).matches() ? isNegative ? infinity.negated() : infinity : null;
    }
    String fraction = number.group(2);
    var digits = new BigInteger(number.group(1) + fraction, decimal ? 10 : 16);
    if (digits.signum() == 0) {
      return ExtendedFloat.ZERO;
    }
    var written = number.group(3) == null ? BigInteger.ZERO : new BigInteger(number.group(3));
    if (written.abs().compareTo(BigInteger.valueOf(MAX_WRITTEN_EXPONENT)) > 0) {
      return null;
    }
    ExtendedFloat value =
        decimal
            ? fromDecimal(isNegative, digits, written.intValue() - fraction.length())
            : ExtendedFloat.nearest(isNegative, digits, written.intValue() - 4 * fraction.length());
    return value.isInfinite() || value.signum() == 0 ? null : value;
  }

  private static ExtendedFloat fromDecimal(boolean isNegative, BigInteger digits, int tens) {
    BigInteger scale = BigInteger.TEN.pow(Math.abs(tens));
    if (tens >= 0) {
      return ExtendedFloat.nearest(isNegative, digits.multiply(scale), 0);
    }
    // The quotient has bits to spare, and a last one that tells whether it is exact.
    int extraBits = scale.bitLength() + Long.SIZE + 2;
    BigInteger[] division = digits.shiftLeft(extraBits).divideAndRemainder(scale);
    BigInteger inexact = BigInteger.valueOf(division[1].signum());
    return ExtendedFloat.nearest(isNegative, division[0].shiftLeft(1).add(inexact), -extraBits - 1);
  }
}
