package dev.redoubt.it.compat;

import com.google.common.collect.Lists;
import dev.redoubt.protocol.resp.RespValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides what to ask Redis in order to judge a reply of ours. Mostly that is the same request, and
 * the replies must be equal. Where Redis could itself answer in several ways, ours must be one.
 */
final class Checks {
  /** A {@code COUNT} with which any scan of the test's data ends in one call. */
  static final String WHOLE_SCAN = "1000000";

  private static final String SCRATCH_KEY = "differential:scratch";
  private static final long CLOCK_SKEW_SECONDS = 120;

  record Check(List<Request> questions, Predicate<List<RespValue>> agrees) {}

  private Checks() {}

  static Check of(Request request, RespValue ours) {
    if (request.name().equals("HDECRBY")) { // Redis has no such command.
      return equal(request.with(0, "HINCRBY").with(3, "" + -request.number(3)), ours);
    }
    if (ours.isError() && request.name().equals("LSET") && request.words().size() == 4) {
      // Redis may change a list's encoding and then refuse. Here a refusal changes nothing.
      return new Check(onACopy(request), answers -> answers.get(1).equals(ours));
    }
    if (ours.isError() || ours.isNil() || QueuedChecks.isQueued(ours)) {
      return equal(request, ours);
    }
    if (request.has("COUNT")
        && !request.has("ANY")
        && request.name().matches("GEO(RADIUS|SEARCH).*")) {
      return nearestFew(request, ours);
    }
    String key = request.word(1);
    return switch (request.name()) {
      case "TTL", "EXPIRETIME" -> time(request, ours, 1);
      case "PTTL", "PEXPIRETIME" -> time(request, ours, 1000);
      case "HTTL", "HEXPIRETIME" -> times(request, ours, 1);
      case "HPTTL", "HPEXPIRETIME" -> times(request, ours, 1000);
      case "RANDOMKEY" -> picks(request, ours, Request.of("KEYS", "*"), 1);
      case "SRANDMEMBER" -> picks(request, ours, Request.of("SMEMBERS", key), 1);
      case "HRANDFIELD" ->
          request.words().size() > 3
              ? picks(request, ours, Request.of("HGETALL", key), 2)
              : picks(request, ours, Request.of("HKEYS", key), 1);
      case "ZRANDMEMBER" ->
          request.words().size() > 3
              ? picks(request, ours, Request.of("ZRANGE", key, "0", "-1", "WITHSCORES"), 2)
              : picks(request, ours, Request.of("ZRANGE", key, "0", "-1"), 1);
      case "XINFO", "XGROUP", "XPENDING", "XREADGROUP" ->
          key.equalsIgnoreCase("HELP")
              ? ask(request, redis -> redis.type() == ours.type())
              : ask(request, redis -> StreamReplies.agree(redis, ours, 1000 * CLOCK_SKEW_SECONDS));
      case "SORT", "SORT_RO" ->
          request.has("ALPHA") && !request.has("STORE")
              ? collated(request, ours)
              : Exclusions.skipsSorting(request)
                  ? inItsOwnOrder(request, ours)
                  : equal(request, ours);
      case "SPOP" -> pop(request, ours);
      case "SCAN" -> scan(request, ours, 1, 1);
      case "SSCAN" -> scan(request, ours, 2, 1);
      case "HSCAN", "ZSCAN" -> scan(request, ours, 2, request.has("NOVALUES") ? 1 : 2);
      case "OBJECT" ->
          Set.of("IDLETIME", "REFCOUNT", "HELP").stream().anyMatch(key::equalsIgnoreCase)
              ? ask(request, redis -> redis.type() == ours.type())
              : equal(request, ours);
      default -> equal(request, ours);
    };
  }

  private static Check ask(Request request, Predicate<RespValue> agrees) {
    return new Check(List.of(request), answers -> agrees.test(answers.getFirst()));
  }

  private static Check equal(Request request, RespValue ours) {
    return ask(
        request,
        redis -> Unordered.normalize(request, redis).equals(Unordered.normalize(request, ours)));
  }

  /** Only a time that depends on when the server read its clock may differ, and only a little. */
  private static Check time(Request request, RespValue ours, int unitsPerSecond) {
    if (ours.type() != ':'
        || ours.number() < 0
        || Math.abs(ours.number() / unitsPerSecond - Values.FAR_SECOND) < 10) {
      return equal(request, ours);
    }
    return ask(
        request,
        redis ->
            redis.type() == ':'
                && Math.abs(redis.number() - ours.number()) < CLOCK_SKEW_SECONDS * unitsPerSecond);
  }

  private static Check times(Request request, RespValue ours, int unitsPerSecond) {
    return ask(
        request,
        redis ->
            sameShape(redis, ours)
                && IntStream.range(0, ours.elements().size())
                    .allMatch(
                        i ->
                            time(request, ours.elements().get(i), unitsPerSecond)
                                .agrees()
                                .test(List.of(redis.elements().get(i)))));
  }

  /** As many picks as Redis makes, all from the collection, and distinct unless the count says. */
  private static Check picks(Request request, RespValue ours, Request everything, int itemWidth) {
    List<List<RespValue>> picks = items(ours, itemWidth);
    return new Check(
        List.of(request, everything),
        answers ->
            sameShape(answers.getFirst(), ours)
                && new HashSet<>(items(answers.getLast(), itemWidth)).containsAll(picks)
                && (request.number(2) < 0 || Set.copyOf(picks).size() == picks.size()));
  }

  /** Only when it sorts all that it found does Redis keep equally distant members in order. */
  private static Check nearestFew(Request request, RespValue ours) {
    return new Check(
        List.of(request, request.plus(List.of("COUNT", WHOLE_SCAN))),
        answers ->
            sameShape(answers.getFirst(), ours)
                && Collections.indexOfSubList(answers.getLast().elements(), ours.elements()) == 0);
  }

  /** A key that is named like a list may hold a set, which has no order to keep. */
  private static Check inItsOwnOrder(Request request, RespValue ours) {
    return new Check(
        List.of(request, Request.of("TYPE", request.word(1))),
        answers ->
            answers.getLast().text().equals("set")
                ? sameShape(answers.getFirst(), ours)
                : answers.getFirst().equals(ours));
  }

  /** Redis compares texts only up to a zero byte, and leaves the order of such equals open. */
  private static Check collated(Request request, RespValue ours) {
    return new Check(
        List.of(request, Request.of("SORT_RO", request.word(1), "ALPHA")),
        answers -> {
          List<String> texts =
              answers.get(1).elements().stream().map(RespValue::content).distinct().toList();
          boolean hasTies =
              texts.stream().map(text -> text.replaceFirst("(?s)\0.*", "")).distinct().count()
                  < texts.size();
          RespValue redis = answers.getFirst();
          return hasTies ? redis.elements().size() == ours.elements().size() : redis.equals(ours);
        });
  }

  /** Redis pops from a copy, and then removes what we popped, so that both keep the same set. */
  private static Check pop(Request request, RespValue ours) {
    List<String> popped = scalars(ours).map(RespValue::content).toList();
    if (popped.isEmpty() || request.words().size() < 2) {
      return equal(request, ours);
    }
    List<Request> questions = new ArrayList<>(onACopy(request));
    questions.add(Request.of("SREM", request.word(1)).plus(popped));
    return new Check(
        questions,
        answers ->
            sameShape(answers.get(1), ours) && answers.get(3).content().equals("" + popped.size()));
  }

  private static List<Request> onACopy(Request request) {
    return List.of(
        Request.of("COPY", request.word(1), SCRATCH_KEY),
        request.with(1, SCRATCH_KEY),
        Request.of("DEL", SCRATCH_KEY));
  }

  /** A page holds only what Redis's whole scan finds, and all of it if it is the only page. */
  private static Check scan(Request request, RespValue ours, int cursor, int itemWidth) {
    if (ours.elements().size() != 2 || request.words().size() <= cursor) {
      return equal(request, ours);
    }
    Set<List<RespValue>> page = Set.copyOf(items(ours.elements().getLast(), itemWidth));
    boolean whole =
        request.word(cursor).equals("0")
            && (ours.elements().getFirst().content().equals("0") || request.has(WHOLE_SCAN));
    return new Check(
        List.of(request, request.with(cursor, "0").plus(List.of("COUNT", WHOLE_SCAN))),
        answers -> {
          if (!sameShape(answers.getFirst(), ours) || answers.getLast().isError()) {
            return false;
          }
          var all = Set.copyOf(items(answers.getLast().elements().getLast(), itemWidth));
          return whole ? all.equals(page) : all.containsAll(page);
        });
  }

  private static boolean sameShape(RespValue redis, RespValue ours) {
    return redis.type() == ours.type()
        && redis.isNil() == ours.isNil()
        && types(redis).equals(types(ours));
  }

  private static List<Character> types(RespValue reply) {
    return Lists.transform(reply.elements(), RespValue::type);
  }

  private static List<List<RespValue>> items(RespValue reply, int itemWidth) {
    return Lists.partition(scalars(reply).toList(), itemWidth);
  }

  private static Stream<RespValue> scalars(RespValue reply) {
    return "*~%".indexOf(reply.type()) >= 0
        ? reply.elements().stream().flatMap(Checks::scalars)
        : Stream.of(reply);
  }
}
