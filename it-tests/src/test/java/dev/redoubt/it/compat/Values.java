package dev.redoubt.it.compat;

import java.util.List;
import java.util.Random;

/** Draws words from pools small enough to collide, with the values at which code tends to break. */
final class Values {
  /** Absolute deadlines fall just after this second, in 2100, and relative ones well before it. */
  static final long FAR_SECOND = 4_102_444_800L;

  /** No relative deadline, in either unit, is nearer than this, so nothing expires during a run. */
  static final long MIN_TIME_TO_LIVE = 10_000_000;

  static final List<String> EDGE_INTEGERS =
      words(
          "0 -1 127 128 -129 4095 4096 32767 32768 -32769 8388608 2147483647 2147483648 -2147483648"
              + " -2147483649 4294967296 536870912 9007199254740993 4611686018427387904"
              + " -4611686018427387905 9223372036854775 9223372036854776 9223372036854775806"
              + " 9223372036854775807 -9223372036854775807 -9223372036854775808");
  private static final List<String> ALMOST_INTEGERS =
      List.of(
          "",
          "-",
          "-0",
          "+1",
          "01",
          " 1",
          "1 ",
          "1\0",
          "1.0",
          "1e2",
          "0x10",
          "one",
          "9223372036854775808",
          "-9223372036854775809",
          "18446744073709551616");
  private static final List<String> EDGE_FLOATS =
      words(
          "inf +inf -inf Infinity nan -0.0 .5 5. 1e e1 1e3 1E-3 1e15 1e17 1e21 1e-7 0.1 0.2"
              + " 0.30000000000000004 3.0e3 123456789.123456789 1.7976931348623157e308 -1e308 1e309"
              + " 5e-324 1e-400 1e5000 0x1.8p1 1.5f 1_0 1,5");
  private static final List<String> BINARY =
      List.of("", " ", "\0", "a\0b", "\r\n", "\u00ff", "\u00ff\u00fe\0", "\u00c3\u00a9", "*", "[a");
  private static final List<Integer> EDGE_LENGTHS =
      List.of(7, 8, 9, 15, 16, 17, 31, 32, 43, 44, 45, 63, 64, 65, 127, 128, 255, 256, 300);
  private static final List<String> PATTERNS =
      words("* ? ?? m* *1 m? m[0-3] m[^0-3]* [a-z]*:? *:[12] -* \\** [ [] [^ m[3-1] *\\ *m*1* M*");

  private final Random random;
  private final int poolSize;
  private final int integerPercent;
  private final int oddPercent;

  /** Its character is random too: one round's sets hold only integers, another's only letters. */
  Values(Random random) {
    this.random = random;
    poolSize = pick(List.of(4, 12, 12, 40, 200, 1500));
    integerPercent = pick(List.of(0, 30, 30, 97, 100));
    oddPercent = pick(List.of(0, 1, 5, 20));
  }

  private static List<String> words(String text) {
    return List.of(text.split(" "));
  }

  <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  /** How often the repeated part of a command is repeated. */
  int repeats() {
    return chance(3) ? below(poolSize) : below(1 + below(5));
  }

  /** A member, field or element. */
  String member() {
    if (chance(oddPercent)) {
      return odd();
    }
    return chance(integerPercent) ? "" + (below(poolSize) - 2) : "m" + below(poolSize);
  }

  String value() {
    if (chance(oddPercent) && chance(10)) {
      return "v".repeat(pick(List.of(1000, 4090, 8190, 9000)));
    }
    return chance(15) ? decimal() : member();
  }

  String odd() {
    return switch (below(6)) {
      case 0 -> pick(EDGE_INTEGERS);
      case 1 -> pick(ALMOST_INTEGERS);
      case 2 -> pick(EDGE_FLOATS);
      case 3 -> pick(BINARY);
      default -> pick(List.of("m", "x")).repeat(pick(EDGE_LENGTHS));
    };
  }

  /** Mostly from {@code low} to {@code high}. */
  String integer(int low, int high) {
    if (chance(8)) {
      return pick(chance(70) ? EDGE_INTEGERS : ALMOST_INTEGERS);
    }
    return "" + random.nextInt(low, high + 1);
  }

  String index() {
    int reach = chance(60) ? 4 : poolSize;
    return integer(-reach, reach);
  }

  String count() {
    return integer(-2, chance(80) ? 4 : poolSize);
  }

  String decimal() {
    if (chance(oddPercent)) {
      return pick(EDGE_FLOATS);
    }
    return switch (below(8)) {
      case 0 -> "" + (below(40) - 20) / 4.0;
      case 1 -> "" + (below(2000) - 1000) / 100.0;
      default -> integer(-3, Math.min(poolSize, 50));
    };
  }

  String scoreBound() {
    return chance(25) ? pick(List.of("-inf", "+inf")) : (chance(30) ? "(" : "") + decimal();
  }

  String lexBound() {
    return chance(25) ? pick(List.of("-", "+")) : pick(List.of("[", "[", "(")) + member();
  }

  String pattern() {
    return chance(20) ? member() : pick(PATTERNS);
  }

  /** Drawn from so wide a range that the clock never decides which of two is later. */
  String timeToLive() {
    return chance(15) ? integer(-1, 0) : "" + random.nextLong(MIN_TIME_TO_LIVE, 2_000_000_000);
  }

  String deadline(int unitsPerSecond) {
    return chance(15)
        ? integer(-1, 2)
        : "" + (FAR_SECOND * unitsPerSecond + below(5) * (unitsPerSecond / 2 + 1L) - below(2));
  }
}
