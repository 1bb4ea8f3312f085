package dev.redoubt.server.lua.value;

import dev.redoubt.bytes.Decimal;
import dev.redoubt.bytes.Integers;

/** Spells numbers as C's {@code printf} does. */
public final class NumberFormat {
  /** How many digits {@code tostring} and concatenation keep. */
  public static final int DIGITS = 14;

  private NumberFormat() {}

  /** Lua's own spelling, {@code %.14g}. */
  public static LuaString spell(double value) {
    return spell(value, DIGITS);
  }

  /** {@code %g} with at most {@link #DIGITS} digits. */
  public static LuaString spell(double value, int digits) {
    long whole = (long) value;
    return whole == value && !isNegative(value) && whole < Integers.powerOfTen(digits)
        ? unsigned(whole, 10)
        : general(value, digits, false);
  }

  /** {@code %u} and its kin in other bases. */
  public static LuaString unsigned(long value, int base) {
    return base == 10 && value >= 0
        ? LuaString.wrap(Integers.spell(value))
        : LuaString.of(Long.toUnsignedString(value, base));
  }

  /** True for -0 too, and for the NaN that prints as {@code -nan}. */
  public static boolean isNegative(double value) {
    return Double.doubleToRawLongBits(value) < 0;
  }

  /** {@code %f} */
  public static LuaString fixed(double value, int decimals) {
    return Double.isFinite(value) ? LuaString.wrap(Decimal.fixed(value, decimals)) : special(value);
  }

  /** {@code %e} */
  public static LuaString scientific(double value, int decimals) {
    return Double.isFinite(value)
        ? LuaString.wrap(Decimal.scientific(value, decimals))
        : special(value);
  }

  /** {@code %g}, or with {@code keepZeros} {@code %#g}. */
  public static LuaString general(double value, int digits, boolean keepZeros) {
    return Double.isFinite(value)
        ? LuaString.wrap(Decimal.general(value, digits, keepZeros))
        : special(value);
  }

  private static LuaString special(double value) {
    return LuaString.of((isNegative(value) ? "-" : "") + (Double.isNaN(value) ? "nan" : "inf"));
  }
}
