package dev.redoubt.it.compat;

import java.util.Set;
import java.util.stream.IntStream;

/** The requests that are never sent, because no two servers need agree or the cost is too high. */
final class Exclusions {
  private static final Set<String> TIME_TO_LIVE_AFTER_KEY =
      Set.of("EXPIRE", "PEXPIRE", "SETEX", "PSETEX", "HEXPIRE", "HPEXPIRE");
  private static final Set<String> RANDOM_READS =
      Set.of("SRANDMEMBER", "HRANDFIELD", "ZRANDMEMBER");
  private static final Set<String> ASKS_ABOUT_IDLE_TIME =
      Set.of("XCLAIM", "XAUTOCLAIM", "XPENDING", "XREADGROUP");
  private static final long MAX_STRING_BYTES = 512 << 20;
  private static final int LARGE = 5000;

  private Exclusions() {}

  static boolean allow(Request request) {
    return !(racesTheClock(request)
        || rangesMixedScoresByName(request)
        || stampsAStream(request)
        || isHuge(request)
        || makesAHugeBitmap(request)
        || storesTheNearestFew(request)
        || hasNoCounterpart(request)
        || sortsInNoGivenOrder(request)
        || isAnsweredTwice(request)
        || storesExpiredKeys(request)
        || wrapsItsIndex(request));
  }

  private static boolean racesTheClock(Request request) {
    return IntStream.range(2, request.words().size())
        .filter(index -> isTimeToLive(request, index))
        .anyMatch(
            index -> {
              long time = request.number(index);
              boolean mayTie =
                  (request.has("GT") || request.has("LT"))
                      && Values.EDGE_INTEGERS.contains(request.word(index));
              return time > 0 && (time < Values.MIN_TIME_TO_LIVE || mayTie);
            });
  }

  /** It takes an ID from the clock, or asks about an idle time that may pass during the run. */
  private static boolean stampsAStream(Request request) {
    if (request.name().equals("XADD")) {
      return request.has("*");
    }
    return ASKS_ABOUT_IDLE_TIME.contains(request.name())
        && IntStream.range(2, request.words().size())
            .filter(
                index ->
                    request.word(index - 1).matches("(?i)IDLE|CLAIM")
                        || (index == 4 && request.name().endsWith("CLAIM")))
            .mapToLong(request::number)
            .anyMatch(idle -> idle > 0 && idle < Values.MIN_TIME_TO_LIVE);
  }

  private static boolean isTimeToLive(Request request, int index) {
    String before = request.word(index - 1);
    return before.equalsIgnoreCase("EX")
        || before.equalsIgnoreCase("PX")
        || (index == 2 && TIME_TO_LIVE_AFTER_KEY.contains(request.name()));
  }

  /** Redis's answer then depends on the random heights in its skip list. */
  private static boolean rangesMixedScoresByName(Request request) {
    int key = request.name().equals("ZRANGESTORE") ? 2 : 1;
    boolean byName = request.name().contains("LEX") || request.has("BYLEX");
    return byName && !request.word(key).startsWith(Vocabulary.LEX_FAMILY);
  }

  /**
   * {@code HDECRBY} is compared with {@code HINCRBY}, which takes an amount that can be negated.
   */
  private static boolean hasNoCounterpart(Request request) {
    long amount = request.number(3);
    return request.name().equals("HDECRBY")
        && (request.words().size() != 4
            || amount == Long.MIN_VALUE
            || !request.word(3).equals("" + amount));
  }

  /** A set has no order to keep, and elements whose weights are equal texts may come in any. */
  private static boolean sortsInNoGivenOrder(Request request) {
    boolean byText = request.has("BY") && request.has("ALPHA");
    return request.name().startsWith("SORT")
        && (byText || (skipsSorting(request) && !request.word(1).startsWith("list")));
  }

  static boolean skipsSorting(Request sort) {
    return IntStream.range(2, sort.words().size())
        .anyMatch(i -> sort.word(i).equalsIgnoreCase("BY") && !sort.word(i + 1).contains("*"));
  }

  /** Each server deletes them in its own time. */
  private static boolean storesExpiredKeys(Request request) {
    return request.name().equals("MSETEX")
        && IntStream.range(2, request.words().size())
            .filter(i -> request.word(i - 1).matches("(?i)[EP]XAT"))
            .anyMatch(
                i ->
                    request.number(i) > 0
                        && request.number(i) < Values.FAR_SECOND * (request.has("PXAT") ? 999 : 1));
  }

  /** A fault of Redis 8.8, which sends the old value and then refuses a malformed digest. */
  private static boolean isAnsweredTwice(Request request) {
    return request.name().equals("SET")
        && request.has("GET")
        && IntStream.range(3, request.words().size())
            .anyMatch(
                i ->
                    request.word(i).matches("(?i)IFD(EQ|NE)")
                        && request.word(i + 1).length() != 16);
  }

  /** A fault of Redis 8.8, which cuts this index to 32 bits and so sets some other element. */
  private static boolean wrapsItsIndex(Request request) {
    return request.name().equals("LSET") && request.number(2) != (int) request.number(2);
  }

  /** Which of several equally distant members make the cut is up to the server. */
  private static boolean storesTheNearestFew(Request request) {
    return request.name().startsWith("GEO")
        && (request.name().endsWith("STORE") || request.has("STORE") || request.has("STOREDIST"))
        && request.has("COUNT")
        && !request.has("ANY");
  }

  private static boolean makesAHugeBitmap(Request request) {
    return Set.of("SETBIT", "BITFIELD").contains(request.name())
        && IntStream.range(2, request.words().size())
            .filter(index -> index == 2 || request.word(index - 1).matches("[iu]\\d+"))
            .mapToLong(request::number)
            .anyMatch(offset -> offset > 8 * LARGE && offset < 8 * MAX_STRING_BYTES);
  }

  private static boolean isHuge(Request request) {
    if (request.name().equals("XAUTOCLAIM")) { // Redis sets memory aside for the whole count.
      return IntStream.range(6, request.words().size()).anyMatch(i -> request.number(i) > LARGE);
    }
    long number = request.number(2);
    if (RANDOM_READS.contains(request.name())) {
      return number < -LARGE && number != Long.MIN_VALUE;
    }
    return request.name().equals("SETRANGE") && number > LARGE && number < MAX_STRING_BYTES;
  }
}
