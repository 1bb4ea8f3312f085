package dev.redoubt.bytes;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Doubles in text, read and spelled as Redis does. A misspelling is read as NaN. */
public final class Doubles {
  public static final int MAX_LENGTH = 32;

  /** Whole numbers up to here are written in full. */
  private static final double LARGEST_PLAIN_INTEGER = 0x1p62;

  private static final long LARGEST_EXACT_INTEGER = 1L << Double.PRECISION;

  /** A longer word is taken for no number, so that a huge one is never copied to the heap. */
  private static final int MAX_TEXT_BYTES = 64 * 1024;

  /** Digits below this have room for one more. */
  private static final long ROOMY_DIGITS = PowersOfTen.DIGITS_LIMIT / 10;

  private static final int MAX_EXPONENT_DIGITS = 3;
  private static final int NO_EXPONENT = Integer.MIN_VALUE;
  private static final int ALL_DIGITS = 17;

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
  private static final Slice INFINITY = Slice.constant("inf");
  private static final Slice INFINITY_IN_JAVA = Slice.constant("Infinity");
  private static final Slice NOT_A_NUMBER = Slice.constant("nan");

  private Doubles() {}

  /** A score or weight. One too large or too small for a double is refused. */
  public static double parse(Slice text) {
    double value = parseUsual(text);
    return Double.isNaN(value) && text.length() <= MAX_TEXT_BYTES
        ? parseAny(text.toLatin1(), true)
        : value;
  }

  /**
   * The bound of a range, which Redis reads more loosely: any size will do, spaces may come first,
   * the text ends at a zero byte, and no text at all is 0.
   */
  public static double parseBound(Slice text) {
    double value = parseUsual(text);
    if (!Double.isNaN(value) || text.length() > MAX_TEXT_BYTES) {
      return value;
    }
    String number = text.toCString();
    return number.isEmpty() ? 0 : parseAny(LEADING_SPACE.matcher(number).replaceFirst(""), false);
  }

  /** Reads the usual spellings without allocating, and gives NaN for all others. */
  private static double parseUsual(Slice text) {
    int length = text.length();
    if (length > MAX_TEXT_BYTES) {
      return Double.NaN;
    }
    int first = length == 0 ? 0 : text.byteAt(0);
    int start = first == '-' || first == '+' ? 1 : 0;
    double magnitude = parseDecimal(text, start, length);
    if (Double.isNaN(magnitude) && isInfinity(text.address() + start, length - start)) {
      magnitude = Double.POSITIVE_INFINITY;
    }
    return first == '-' ? -magnitude : magnitude;
  }

  private static boolean isInfinity(long address, int length) {
    return INFINITY.contentEquals(address, length)
        || INFINITY_IN_JAVA.contentEquals(address, length);
  }

  /**
   * Reads digits that may have a point and an exponent, but no sign. It gives NaN for other text,
   * and for the rare numbers that need exact arithmetic.
   */
  public static double parseDecimal(ByteSequence text, int start, int end) {
    long digits = 0;
    int dropped = 0;
    int point = -1;
    int at = start;
    for (; at < end; at++) {
      int letter = text.byteAt(at);
      if (isDigit(letter) && digits < ROOMY_DIGITS) {
        digits = digits * 10 + (letter - '0');
      } else if (isDigit(letter)) {
        dropped++;
      } else if (letter == '.' && point < 0) {
        point = at;
      } else {
        break;
      }
    }
    if (at - start == (point < 0 ? 0 : 1)) {
      return Double.NaN;
    }
    int power = dropped - (point < 0 ? 0 : at - point - 1);
    if (at < end) {
      int exponent = parseExponent(text, at, end);
      if (exponent == NO_EXPONENT) {
        return Double.NaN;
      }
      power += exponent;
    }
    double value = PowersOfTen.nearestDouble(digits, power);
    return dropped == 0 || value == PowersOfTen.nearestDouble(digits + 1, power)
        ? value
        : Double.NaN;
  }

  private static int parseExponent(ByteSequence text, int start, int end) {
    int sign = start + 1 < end ? text.byteAt(start + 1) : 0;
    int first = start + (sign == '-' || sign == '+' ? 2 : 1);
    boolean isMarked = text.byteAt(start) == 'e' || text.byteAt(start) == 'E';
    if (!isMarked || first == end || end - first > MAX_EXPONENT_DIGITS) {
      return NO_EXPONENT;
    }
    int exponent = 0;
    for (int at = first; at < end; at++) {
      if (!isDigit(text.byteAt(at))) {
        return NO_EXPONENT;
      }
      exponent = exponent * 10 + (text.byteAt(at) - '0');
    }
    return sign == '-' ? -exponent : exponent;
  }

  private static boolean isDigit(int letter) {
    return letter >= '0' && letter <= '9';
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
    byte[] text = Decimal.general(value, ALL_DIGITS, false);
    Memory.copy(text, 0, address, text.length);
    return text.length;
  }
}
