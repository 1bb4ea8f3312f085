package dev.redoubt.bytes;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** Doubles in text, read and spelled as Redis does. A misspelling is read as NaN. */
public final class Doubles {
  public static final int MAX_LENGTH = 32;

  /** Whole numbers up to here are written in full. */
  private static final double LARGEST_PLAIN_INTEGER = 0x1p62;

  /** Up to twenty decimals. */
  private static final int MAX_SHORT_LENGTH = 21;

  /** A longer word is taken for no number, so that a huge one is never copied to the heap. */
  private static final int MAX_TEXT_BYTES = 64 * 1024;

  /** One more digit still fits a long. */
  private static final long MAX_SHORT_DIGITS = 100_000_000_000_000_000L;

  private static final long LARGEST_EXACT_INTEGER = 1L << 53;
  private static final double[] POWERS_OF_TEN =
      DoubleStream.iterate(1, power -> power * 10).limit(MAX_SHORT_LENGTH).toArray();

  /** What C's {@code strtod} reads, less NaN. */
  private static final Pattern NUMBER =
      Pattern.compile(
          """
          [-+]? (?: (?<infinity> inf (?:inity)? )
                  | 0x (?<hex> \\p{XDigit}++ \\.? \\p{XDigit}*+ | \\. \\p{XDigit}++ )
                       (?<twos> p [-+]? \\d++ )?
                  | (?<decimal> \\d++ \\.? \\d*+ | \\. \\d++ ) (?: e [-+]? \\d++ )? )
          """,
          Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);

  private static final Pattern LEADING_SPACE = Pattern.compile("^\\s++(?=\\S)");
  private static final MathContext ALL_DIGITS = new MathContext(17, RoundingMode.HALF_EVEN);
  private static final int MIN_PLAIN_EXPONENT = -4;
  private static final Slice INFINITY = Slice.constant("inf");
  private static final Slice NOT_A_NUMBER = Slice.constant("nan");

  private Doubles() {}

  /** A score or weight. One too large or too small for a double is refused. */
  public static double parse(Slice text) {
    double value = parseShort(text);
    return Double.isNaN(value) && text.length() <= MAX_TEXT_BYTES
        ? parseAny(text.toLatin1(), true)
        : value;
  }

  /**
   * The bound of a range, which Redis reads more loosely: any size will do, spaces may come first,
   * the text ends at a zero byte, and no text at all is 0.
   */
  public static double parseBound(Slice text) {
    double value = parseShort(text);
    if (!Double.isNaN(value) || text.length() > MAX_TEXT_BYTES) {
      return value;
    }
    String number = text.toCString();
    return number.isEmpty() ? 0 : parseAny(LEADING_SPACE.matcher(number).replaceFirst(""), false);
  }

  /** Reads the usual spellings without allocating, and gives NaN for all others. */
  private static double parseShort(Slice text) {
    int length = text.length();
    int first = length == 0 ? 0 : text.byteAt(0);
    int start = first == '-' || first == '+' ? 1 : 0;
    double magnitude = parseMagnitude(text.address() + start, length - start);
    return first == '-' ? -magnitude : magnitude;
  }

  private static double parseMagnitude(long address, int length) {
    if (length == 0 || length > MAX_SHORT_LENGTH) {
      return Double.NaN;
    }
    long digits = 0;
    int decimals = -1;
    for (int i = 0; i < length; i++) {
      int letter = Memory.getByte(address + i);
      if (letter >= '0' && letter <= '9' && digits < MAX_SHORT_DIGITS) {
        digits = digits * 10 + (letter - '0');
      } else if (letter == '.' && decimals < 0 && length > 1) {
        decimals = length - 1 - i;
      } else {
        return INFINITY.contentEquals(address, length) ? Double.POSITIVE_INFINITY : Double.NaN;
      }
    }
    return decimals <= 0 ? (double) digits : divide(digits, POWERS_OF_TEN[decimals]);
  }

  /**
   * Rounds correctly. Exact doubles need only divide. Otherwise the remainder is exact, and the
   * error in dividing it is far less than such a fraction can come to halfway between two doubles.
   */
  private static double divide(long digits, double power) {
    double rounded = (double) digits;
    double quotient = rounded / power;
    if (digits <= LARGEST_EXACT_INTEGER) {
      return quotient;
    }
    double remainder = Math.fma(-quotient, power, rounded) + (double) (digits - (long) rounded);
    return quotient + remainder / power;
  }

  private static double parseAny(String text, boolean mustFit) {
    Matcher parts = NUMBER.matcher(text);
    if (!parts.matches()) {
      return Double.NaN;
    }
    if (parts.group("infinity") != null) {
      return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    String hex = parts.group("hex");
    double value =
        Double.parseDouble(hex != null && parts.group("twos") == null ? text + "p0" : text);
    String digits = hex != null ? hex : parts.group("decimal");
    boolean vanished = value == 0 && digits.chars().anyMatch(digit -> digit > '0');
    return mustFit && (vanished || Double.isInfinite(value)) ? Double.NaN : value;
  }

  /** Spells {@code value} at {@code address} and returns its length. */
  public static int write(double value, long address) {
    long whole = (long) value;
    if (whole == value && whole != 0 && Math.abs(value) <= LARGEST_PLAIN_INTEGER) {
      return Integers.write(whole, address);
    }
    if (Double.isNaN(value)) {
      return write(NOT_A_NUMBER, address);
    }
    if (Math.copySign(1, value) < 0) {
      Memory.putByte(address, '-');
      return 1 + writeMagnitude(-value, address + 1);
    }
    return writeMagnitude(value, address);
  }

  private static int writeMagnitude(double value, long address) {
    if (value == 0) {
      return Integers.write(0, address);
    }
    return Double.isInfinite(value) ? write(INFINITY, address) : Digits.write(value, address);
  }

  private static int write(Slice word, long address) {
    word.copyTo(address);
    return word.length();
  }

  /** As {@link #write}, but like C's {@code %.17g}, so that 1.1 is {@code 1.1000000000000001}. */
  public static int writeAllDigits(double value, long address) {
    if (Double.isInfinite(value)
        || (value == Math.rint(value) && Math.abs(value) <= LARGEST_EXACT_INTEGER)) {
      return write(value, address);
    }
    byte[] text = withAllDigits(value).getBytes(US_ASCII);
    Memory.copy(text, 0, address, text.length);
    return text.length;
  }

  private static String withAllDigits(double value) {
    BigDecimal rounded = new BigDecimal(value, ALL_DIGITS).stripTrailingZeros();
    int exponent = rounded.precision() - rounded.scale() - 1;
    if (exponent >= MIN_PLAIN_EXPONENT && exponent < ALL_DIGITS.getPrecision()) {
      return rounded.toPlainString();
    }
    return rounded.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + (Math.abs(exponent) < 10 ? "0" : "")
        + Math.abs(exponent);
  }
}
