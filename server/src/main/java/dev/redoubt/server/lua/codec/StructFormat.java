package dev.redoubt.server.lua.codec;

import dev.redoubt.server.lua.value.Characters;
import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.vm.Arguments;

/** Walks the format string of {@code struct}, with C's sizes on a 64-bit little-endian machine. */
final class StructFormat {
  enum Kind {
    SIGNED,
    UNSIGNED,
    REAL,
    PADDING,
    CHARACTERS,
    ZERO_ENDED
  }

  private static final int MAX_INTEGER_BYTES = 32;

  private final LuaString format;
  private final boolean lenient;
  private int at;
  private int maxAlignment = 1;

  // The current field.
  Kind kind = Kind.PADDING;
  int size;
  boolean bigEndian;

  /** If {@code lenient}, letters and digits that mean nothing are fields of no size. */
  StructFormat(Arguments args, boolean lenient) {
    this.lenient = lenient;
    this.format = args.string(1).beforeZero();
    args.meter().spend(format.length());
  }

  /** Moves to the next field, if there is one. */
  boolean next() {
    while (at < format.length()) {
      int option = format.byteAt(at++);
      switch (option) {
        case ' ' -> {}
        case '<', '>' -> bigEndian = option == '>';
        case '!' -> readAlignment();
        default -> {
          readField(option);
          return true;
        }
      }
    }
    return false;
  }

  /** How many bytes to skip so that the field is aligned. */
  int paddingAt(long offset) {
    if (size == 0 || kind == Kind.CHARACTERS) {
      return 0;
    }
    int mask = Math.min(size, maxAlignment) - 1;
    return (mask + 1 - (int) (offset & mask)) & mask;
  }

  private void readField(int option) {
    Kind integer = Characters.isLower(option) ? Kind.SIGNED : Kind.UNSIGNED;
    switch (option) {
      case 'b', 'B' -> field(integer, Byte.BYTES);
      case 'h', 'H' -> field(integer, Short.BYTES);
      case 'l', 'L', 'T' -> field(integer, Long.BYTES);
      case 'i', 'I' -> field(integer, readIntegerSize());
      case 'f' -> field(Kind.REAL, Float.BYTES);
      case 'd' -> field(Kind.REAL, Double.BYTES);
      case 'x' -> field(Kind.PADDING, 1);
      case 'c' -> field(Kind.CHARACTERS, readNumber(1));
      case 's' -> field(Kind.ZERO_ENDED, 0);
      default -> {
        if (!lenient || !Characters.isLetterOrDigit(option)) {
          throw LuaError.badArgument(1, "invalid format option '" + (char) option + "'");
        }
        field(Kind.PADDING, 0);
      }
    }
  }

  private void field(Kind newKind, int newSize) {
    kind = newKind;
    size = newSize;
  }

  private int readIntegerSize() {
    int bytes = readNumber(Integer.BYTES);
    if (bytes > MAX_INTEGER_BYTES) {
      throw LuaError.inCaller(
          "integral size " + bytes + " is larger than limit of " + MAX_INTEGER_BYTES);
    }
    return bytes;
  }

  private void readAlignment() {
    maxAlignment = readNumber(Long.BYTES);
    if (Integer.bitCount(maxAlignment) != 1) {
      throw LuaError.inCaller("alignment " + maxAlignment + " is not a power of 2");
    }
  }

  private int readNumber(int ifAbsent) {
    long number = Characters.isDigit(format.peek(at)) ? 0 : ifAbsent;
    while (Characters.isDigit(format.peek(at))) {
      number = 10 * number + (format.byteAt(at++) - '0');
      if (number > Integer.MAX_VALUE) {
        throw LuaError.inCaller("integral size overflow");
      }
    }
    return (int) number;
  }
}
