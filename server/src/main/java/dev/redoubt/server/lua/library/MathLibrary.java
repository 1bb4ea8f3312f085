package dev.redoubt.server.lua.library;

import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Values;
import dev.redoubt.server.lua.vm.Arguments;
import dev.redoubt.server.lua.vm.Arithmetic;
import dev.redoubt.server.lua.vm.Builtin;
import java.util.function.DoubleUnaryOperator;

/** The table {@code math}. */
public final class MathLibrary {
  private static final double RADIANS_PER_DEGREE = Math.PI / 180;

  // POSIX's rand48 from its default state, so that a seed gives the numbers that it gives in Redis.
  private static final long MULTIPLIER = 0x5DEECE66DL;
  private static final long INCREMENT = 0xB;
  private static final long STATE_MASK = (1L << 48) - 1;
  private static final long SEED_LOW_BITS = 0x330E;
  private long randomState = 0x1234ABCD330EL;

  private MathLibrary() {}

  public static LuaTable create() {
    MathLibrary generator = new MathLibrary();
    return new Library()
        .number("pi", Math.PI)
        .number("huge", Double.POSITIVE_INFINITY)
        .function("abs", args -> Math.abs(args.number(1)))
        .function("ceil", args -> Math.ceil(args.number(1)))
        .function("floor", args -> Math.floor(args.number(1)))
        .function("sqrt", unary(Math::sqrt))
        .function("exp", unary(Math::exp))
        .function("log", unary(Math::log))
        .function("log10", unary(Math::log10))
        .function("sin", unary(Math::sin))
        .function("cos", unary(Math::cos))
        .function("tan", unary(Math::tan))
        .function("asin", unary(Math::asin))
        .function("acos", unary(Math::acos))
        .function("atan", unary(Math::atan))
        .function("sinh", unary(Math::sinh))
        .function("cosh", unary(Math::cosh))
        .function("tanh", unary(Math::tanh))
        .function("deg", unary(radians -> radians / RADIANS_PER_DEGREE))
        .function("rad", unary(degrees -> degrees * RADIANS_PER_DEGREE))
        .function("atan2", args -> Math.atan2(args.number(1), args.number(2)))
        .function("pow", args -> Arithmetic.POWER.apply(args.number(1), args.number(2)))
        .function("fmod", args -> args.number(1) % args.number(2))
        .function("mod", args -> args.number(1) % args.number(2))
        .function("ldexp", args -> Math.scalb(args.number(1), args.integer(2)))
        .function("frexp", args -> splitExponent(args.number(1)))
        .function("modf", args -> splitFraction(args.number(1)))
        .function("min", args -> extreme(args, false))
        .function("max", args -> extreme(args, true))
        .function("random", generator::random)
        .function("randomseed", generator::seed)
        .table();
  }

  private static Builtin.Body unary(DoubleUnaryOperator operation) {
    return args -> operation.applyAsDouble(args.number(1));
  }

  private static Object splitExponent(double number) {
    if (number == 0 || !Double.isFinite(number)) {
      return Values.results(number, 0.0);
    }
    int lift = Math.abs(number) < Double.MIN_NORMAL ? Double.PRECISION : 0;
    int exponent = Math.getExponent(Math.scalb(number, lift)) + 1 - lift;
    return Values.results(Math.scalb(number, -exponent), (double) exponent);
  }

  private static Object splitFraction(double number) {
    double whole = number < 0 ? Math.ceil(number) : Math.floor(number);
    return Values.results(
        whole, Math.copySign(Double.isInfinite(number) ? 0 : number - whole, number));
  }

  private static Object extreme(Arguments args, boolean greatest) {
    double best = args.number(1);
    for (int i = 2; i <= args.count(); i++) {
      double number = args.number(i);
      if (greatest ? number > best : number < best) {
        best = number;
      }
    }
    return best;
  }

  private Object random(Arguments args) {
    randomState = (randomState * MULTIPLIER + INCREMENT) & STATE_MASK;
    double fraction = (double) ((randomState >>> 17) % Integer.MAX_VALUE) / Integer.MAX_VALUE;
    if (args.count() == 0) {
      return fraction;
    }
    if (args.count() > 2) {
      throw LuaError.inCaller("wrong number of arguments");
    }
    int low = args.count() == 2 ? args.integer(1) : 1;
    int high = args.integer(args.count());
    args.require(low <= high, args.count(), "interval is empty");
    return Math.floor(fraction * (high - (double) low + 1)) + low;
  }

  private Object seed(Arguments args) {
    randomState = Integer.toUnsignedLong(args.integer(1)) << Short.SIZE | SEED_LOW_BITS;
    return Values.NONE;
  }
}
