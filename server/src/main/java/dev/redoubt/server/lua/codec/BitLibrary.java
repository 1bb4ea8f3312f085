package dev.redoubt.server.lua.codec;

import dev.redoubt.server.lua.library.Library;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.vm.Arguments;
import dev.redoubt.server.lua.vm.Builtin;
import java.util.HexFormat;
import java.util.function.IntBinaryOperator;

/** The table {@code bit}: operations on signed 32-bit integers. */
public final class BitLibrary {
  /** Adding this rounds a number and leaves its integer in the low bits of the double. */
  private static final double ALIGNER = 0x1.8p52;

  private static final int HEX_DIGITS = 8;

  private BitLibrary() {}

  public static LuaTable create() {
    return new Library()
        .function("tobit", args -> (double) bits(args, 1))
        .function("bnot", args -> (double) ~bits(args, 1))
        .function("bswap", args -> (double) Integer.reverseBytes(bits(args, 1)))
        .function("band", fold((a, b) -> a & b))
        .function("bor", fold((a, b) -> a | b))
        .function("bxor", fold((a, b) -> a ^ b))
        .function("lshift", shift((value, by) -> value << by))
        .function("rshift", shift((value, by) -> value >>> by))
        .function("arshift", shift((value, by) -> value >> by))
        .function("rol", shift(Integer::rotateLeft))
        .function("ror", shift(Integer::rotateRight))
        .function("tohex", BitLibrary::toHex)
        .table();
  }

  private static int bits(Arguments args, int position) {
    return (int) Double.doubleToRawLongBits(args.number(position) + ALIGNER);
  }

  private static Builtin.Body fold(IntBinaryOperator operation) {
    return args -> {
      int result = bits(args, 1);
      for (int i = args.count(); i > 1; i--) {
        result = operation.applyAsInt(result, bits(args, i));
      }
      return (double) result;
    };
  }

  private static Builtin.Body shift(IntBinaryOperator operation) {
    return args -> (double) operation.applyAsInt(bits(args, 1), bits(args, 2));
  }

  /** A negative count of digits asks for capitals. */
  private static Object toHex(Arguments args) {
    int value = bits(args, 1);
    long digits = args.count() < 2 ? HEX_DIGITS : bits(args, 2);
    HexFormat format = digits < 0 ? HexFormat.of().withUpperCase() : HexFormat.of();
    return LuaString.of(format.toHexDigits(value, (int) Math.min(Math.abs(digits), HEX_DIGITS)));
  }
}
