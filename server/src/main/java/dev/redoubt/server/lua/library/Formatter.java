package dev.redoubt.server.lua.library;

import dev.redoubt.server.lua.value.Buffer;
import dev.redoubt.server.lua.value.Characters;
import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.NumberFormat;
import dev.redoubt.server.lua.value.Values;
import dev.redoubt.server.lua.vm.Arguments;

/** {@code string.format}, which follows C's {@code printf}. */
final class Formatter {
  private static final int KINDS_OF_FLAG = 5;
  private static final LuaString ZERO = LuaString.of("0");
  private static final int MAX_DIGITS = 2;
  private static final int UNSET = -1;
  private static final int DEFAULT_PRECISION = 6;

  /** A string this long goes in whole, zero bytes included, unless a precision cuts it. */
  private static final int LONG_STRING_BYTES = 100;

  private final Arguments args;
  private final LuaString template;
  private final Buffer out;
  private int at;
  private int argument = 1;

  // The conversion being read. Each flag is a bit, by its distance from the space.
  private int flags;
  private int width;
  private int precision;

  private Formatter(Arguments args) {
    this.args = args;
    this.template = args.string(1);
    this.out = new Buffer(args.meter());
  }

  static Object format(Arguments args) {
    return new Formatter(args).run();
  }

  private LuaString run() {
    while (at < template.length()) {
      int c = template.byteAt(at++);
      if (c != '%') {
        out.put(c);
      } else if (template.peek(at) == '%') {
        out.put(template.byteAt(at++));
      } else {
        args.require(++argument <= args.count(), argument, "no value");
        readModifiers();
        convert(template.peek(at++));
      }
    }
    return out.build();
  }

  private void readModifiers() {
    flags = 0;
    for (int count = 1; isFlag(template.peek(at)); count++) {
      if (count > KINDS_OF_FLAG) {
        throw LuaError.inCaller("invalid format (repeated flags)");
      }
      flags |= 1 << (template.byteAt(at++) - ' ');
    }
    width = readNumber();
    precision = UNSET;
    if (template.peek(at) == '.') {
      at++;
      precision = readNumber();
    }
  }

  private int readNumber() {
    int number = 0;
    for (int count = 1; Characters.isDigit(template.peek(at)); count++) {
      if (count > MAX_DIGITS) {
        throw LuaError.inCaller("invalid format (width or precision too long)");
      }
      number = 10 * number + (template.byteAt(at++) - '0');
    }
    return number;
  }

  private static boolean isFlag(int c) {
    return c == '-' || c == '+' || c == ' ' || c == '#' || c == '0';
  }

  private boolean has(char flag) {
    return (flags & 1 << (flag - ' ')) != 0;
  }

  private void convert(int conversion) {
    switch (conversion) {
      case 'd', 'i' -> signed(args.longInteger(argument));
      case 'u' -> unsigned(10, "");
      case 'o' -> unsigned(8, "0");
      case 'x' -> unsigned(16, "0x");
      case 'X' -> unsigned(16, "0X");
      case 'e', 'E', 'f', 'g', 'G' -> real(args.number(argument), conversion);
      case 'c' -> character((int) args.number(argument));
      case 's' -> string(args.string(argument));
      case 'q' -> quoted(args.string(argument));
      default ->
          throw LuaError.inCaller(
              "invalid option '%" + (conversion > 0 ? (char) conversion : "") + "' to 'format'");
    }
  }

  private void signed(long value) {
    LuaString digits = NumberFormat.unsigned(value < 0 ? -value : value, 10);
    pad(sign(value < 0), toPrecision(digits), precision == UNSET);
  }

  private void unsigned(int base, String marker) {
    long value = Values.truncateUnsigned(args.number(argument));
    LuaString digits = toPrecision(NumberFormat.unsigned(value, base));
    boolean marked = has('#') && (base == 8 ? digits.peek(0) != '0' : value != 0);
    pad(
        marked ? marker : "",
        marker.endsWith("X") ? StringLibrary.upper(digits) : digits,
        precision == UNSET);
  }

  private LuaString toPrecision(LuaString digits) {
    if (precision == 0 && digits.equals(ZERO)) {
      return LuaString.EMPTY;
    }
    int zeros = precision - digits.length();
    return zeros > 0 ? LuaString.of("0".repeat(zeros) + digits) : digits;
  }

  private void real(double value, int conversion) {
    double magnitude = Math.abs(value);
    int digits = precision == UNSET ? DEFAULT_PRECISION : precision;
    LuaString text =
        switch (Characters.toLower(conversion)) {
          case 'f' -> NumberFormat.fixed(magnitude, digits);
          case 'e' -> NumberFormat.scientific(magnitude, digits);
          default -> NumberFormat.general(magnitude, Math.max(digits, 1), has('#'));
        };
    if (has('#') && Double.isFinite(value)) {
      text = LuaString.of(withPoint(text.toString()));
    }
    pad(
        sign(NumberFormat.isNegative(value)),
        Characters.isUpper(conversion) ? StringLibrary.upper(text) : text,
        Double.isFinite(value));
  }

  private static String withPoint(String number) {
    if (number.contains(".")) {
      return number;
    }
    return number.contains("e") ? number.replace("e", ".e") : number + ".";
  }

  private String sign(boolean negative) {
    if (negative || has('+')) {
      return negative ? "-" : "+";
    }
    return has(' ') ? " " : "";
  }

  /** A zero byte ends the conversion's text, as it does in C. */
  private void character(int code) {
    if ((byte) code != 0) {
      pad("", LuaString.wrap(new byte[] {(byte) code}), false);
    } else if (!has('-')) {
      out.repeat(' ', width - 1);
    }
  }

  private void string(LuaString value) {
    if (precision == UNSET && value.length() >= LONG_STRING_BYTES) {
      out.put(value);
      return;
    }
    int length = precision == UNSET ? value.length() : Math.min(precision, value.length());
    pad("", value.substring(0, length).beforeZero(), false);
  }

  private void quoted(LuaString value) {
    out.put('"');
    for (int i = 0; i < value.length(); i++) {
      int c = value.byteAt(i);
      switch (c) {
        case '"', '\\', '\n' -> out.put('\\').put(c);
        case '\r' -> out.put("\\r");
        case 0 -> out.put("\\000");
        default -> out.put(c);
      }
    }
    out.put('"');
  }

  private void pad(String prefix, LuaString text, boolean takesZeros) {
    int missing = width - prefix.length() - text.length();
    if (has('-')) {
      out.put(prefix).put(text).repeat(' ', missing);
    } else if (has('0') && takesZeros) {
      out.put(prefix).repeat('0', missing).put(text);
    } else {
      out.repeat(' ', missing).put(prefix).put(text);
    }
  }
}
