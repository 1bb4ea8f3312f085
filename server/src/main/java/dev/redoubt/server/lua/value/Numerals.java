package dev.redoubt.server.lua.value;

import dev.redoubt.bytes.Doubles;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads numbers from strings, accepting what C's {@code strtod} and {@code strtoul} accept. */
public final class Numerals {
  private static final int DECIMAL = 10;
  private static final int HEXADECIMAL = 16;

  private Numerals() {}

  /** The number that is all of {@code text} but for spaces around it, or null. */
  public static @Nullable Double parse(LuaString text) {
    int start = skipSpaces(text, 0);
    int end = end(text, start);
    return end > start && isBlankFrom(text, end) ? value(text, start, end) : null;
  }

  /** An unsigned integer in {@code base}, or null. A minus sign wraps it around 2 to the 64th. */
  public static @Nullable Double parse(LuaString text, int base) {
    int start = skipSpaces(text, 0);
    int first = skipSign(text, start);
    first += base == HEXADECIMAL && hasHexPrefix(text, first) ? 2 : 0;
    int end = skipDigits(text, first, base);
    if (end == first || !isBlankFrom(text, end)) {
      return null;
    }
    try {
      long magnitude = Long.parseUnsignedLong(text.substring(first, end).toString(), base);
      return unsigned(text.peek(start) == '-' ? -magnitude : magnitude);
    } catch (NumberFormatException tooLarge) {
      return unsigned(-1);
    }
  }

  public static double unsigned(long bits) {
    return bits >= 0 ? (double) bits : 2 * (double) (bits >>> 1 | (bits & 1));
  }

  /** Where the longest number that begins at {@code start} ends; {@code start} if none does. */
  public static int end(LuaString text, int start) {
    int first = skipSign(text, start);
    if (hasHexPrefix(text, first)) {
      int end = endOfDigits(text, first + 2, HEXADECIMAL, 'p');
      return end > first + 2 ? end : first + 1;
    }
    int end = endOfDigits(text, first, DECIMAL, 'e');
    if (end > first) {
      return end;
    }
    for (String word : List.of("infinity", "inf", "nan")) {
      if (hasWord(text, first, word)) {
        return first + word.length();
      }
    }
    return start;
  }

  /** The value of a number whose {@link #end} is known. */
  public static double value(LuaString text, int start, int end) {
    double magnitude = magnitude(text, skipSign(text, start), end);
    return text.byteAt(start) == '-' ? -magnitude : magnitude;
  }

  /** Whether a lower-case {@code word} stands at {@code start}, in any letter case. */
  public static boolean hasWord(LuaString text, int start, String word) {
    for (int i = 0; i < word.length(); i++) {
      if (Characters.toLower(text.peek(start + i)) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  private static double magnitude(LuaString text, int start, int end) {
    double usual = Doubles.parseDecimal(text, start, end);
    return Double.isNaN(usual) ? anyMagnitude(text, start, end) : usual;
  }

  private static double anyMagnitude(LuaString text, int start, int end) {
    String number = text.substring(start, end).toString().toLowerCase(Locale.ROOT);
    return switch (number) {
      case "inf", "infinity" -> Double.POSITIVE_INFINITY;
      case "nan" -> Double.NaN;
      default ->
          Double.parseDouble(
              number.startsWith("0x") && !number.contains("p") ? number + "p0" : number);
    };
  }

  private static int endOfDigits(LuaString text, int start, int base, char exponentLetter) {
    int end = skipDigits(text, start, base);
    boolean hasPoint = text.peek(end) == '.';
    if (hasPoint) {
      end = skipDigits(text, end + 1, base);
    }
    if (end - start == (hasPoint ? 1 : 0)) {
      return start;
    }
    if (Characters.toLower(text.peek(end)) != exponentLetter) {
      return end;
    }
    int exponent = skipSign(text, end + 1);
    return Characters.isDigit(text.peek(exponent)) ? skipDigits(text, exponent, DECIMAL) : end;
  }

  private static boolean hasHexPrefix(LuaString text, int at) {
    return text.peek(at) == '0' && Characters.toLower(text.peek(at + 1)) == 'x';
  }

  private static boolean isBlankFrom(LuaString text, int at) {
    return text.peek(skipSpaces(text, at)) <= 0;
  }

  private static int skipSign(LuaString text, int at) {
    return text.peek(at) == '-' || text.peek(at) == '+' ? at + 1 : at;
  }

  private static int skipDigits(LuaString text, int start, int base) {
    int at = start;
    while (Characters.digit(text.peek(at), base) >= 0) {
      at++;
    }
    return at;
  }

  private static int skipSpaces(LuaString text, int start) {
    int at = start;
    while (Characters.isSpace(text.peek(at))) {
      at++;
    }
    return at;
  }
}
