package dev.redoubt.server.lua.value;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What holds for every Lua value.
 *
 * <p>A value is null (nil), a {@link Boolean}, a {@link Double}, a {@link LuaString}, a {@link
 * LuaTable} or a {@link Reference}. The <em>results</em> of a call are either one such value or an
 * {@code Object[]} of any number of them, so that the usual single result needs no wrapper.
 */
public final class Values {
  /** No results. */
  public static final @Nullable Object[] NONE = {};

  private static final Double[] SMALL_INTEGERS =
      IntStream.range(0, 4096).asDoubleStream().boxed().toArray(Double[]::new);

  private Values() {}

  /** Makes no garbage for the usual codes and positions. */
  public static Double box(double number) {
    int whole = (int) number;
    boolean isSmall = whole == number && whole > 0 && whole < SMALL_INTEGERS.length;
    return isSmall ? SMALL_INTEGERS[whole] : Double.valueOf(number);
  }

  public static boolean isTrue(@Nullable Object value) {
    return value instanceof Boolean flag ? flag : value != null;
  }

  public static String typeName(@Nullable Object value) {
    return switch (value) {
      case null -> "nil";
      case Boolean _ -> "boolean";
      case Double _ -> "number";
      case LuaString _ -> "string";
      case LuaTable table -> table.typeName();
      default -> ((Reference) value).typeName();
    };
  }

  /** Equality without metamethods. */
  @SuppressWarnings("ReferenceEquality") // Booleans are only ever autoboxed, so there are two.
  public static boolean same(@Nullable Object left, @Nullable Object right) {
    if (left instanceof Double number) {
      return right instanceof Double other && number.doubleValue() == other.doubleValue();
    }
    if (left instanceof LuaString string) {
      return string.equals(right);
    }
    return left == right;
  }

  /** A number, or a string that spells one; null for anything else. */
  public static @Nullable Double toNumber(@Nullable Object value) {
    if (value instanceof Double number) {
      return number;
    }
    return value instanceof LuaString string ? Numerals.parse(string) : null;
  }

  /** A string, or a number's spelling; null for anything else. */
  public static @Nullable LuaString toText(@Nullable Object value) {
    if (value instanceof LuaString string) {
      return string;
    }
    return value instanceof Double number ? NumberFormat.spell(number) : null;
  }

  /** Drops the fraction. As on x86, a number that does not fit becomes the smallest integer. */
  public static long truncate(double number) {
    return number < 0x1p63 ? (long) number : Long.MIN_VALUE;
  }

  /** Like {@link #truncate}, but a number up to 2 to the 64th keeps its bits. */
  public static long truncateUnsigned(double number) {
    return number >= 0x1p63 ? truncate(number - 0x1p63) ^ Long.MIN_VALUE : truncate(number);
  }

  public static Object results(@Nullable Object... values) {
    return values;
  }

  public static @Nullable Object first(@Nullable Object results) {
    return nth(results, 0);
  }

  public static @Nullable Object nth(@Nullable Object results, int index) {
    if (results instanceof Object[] values) {
      return index < values.length ? values[index] : null;
    }
    return index == 0 ? results : null;
  }

  public static @Nullable Object[] all(@Nullable Object results) {
    return results instanceof Object[] values ? values : new @Nullable Object[] {results};
  }

  public static @Nullable Object[] prepend(@Nullable Object value, @Nullable Object results) {
    @Nullable Object[] rest = all(results);
    @Nullable Object[] values = Heap.values(rest.length + 1L);
    values[0] = value;
    System.arraycopy(rest, 0, values, 1, rest.length);
    return values;
  }
}
