package dev.redoubt.it.nemesis;

import static dev.redoubt.it.nemesis.Key.Type.COUNTER;
import static dev.redoubt.it.nemesis.Key.Type.QUEUE;
import static dev.redoubt.it.nemesis.Key.Type.REGISTER;
import static dev.redoubt.it.nemesis.Operation.NEVER;
import static dev.redoubt.it.nemesis.Operation.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.nemesis.Operation.Action;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class LinearizabilityTest {
  @Test
  void aLostWriteIsRejected() {
    assertThat(check(REGISTER, "SET 1 0 1", "GET 0 2 3")).contains("stale");
    assertThat(check(COUNTER, "INCR 1 0 1", "INCR 1 2 3")).contains("an increment was lost");
    assertThat(check(QUEUE, "RPUSH 1 0 1", "LPOP 0 2 3")).contains("misses");
    assertThat(check(QUEUE, "RPUSH 1 0 1", "RPUSH 2 2 3", "LPOP 2 4 5")).contains("overtakes");
  }

  @Test
  void aStaleReadIsRejected() {
    assertThat(check(REGISTER, "SET 1 0 1", "SET 2 2 3", "GET 1 4 5")).contains("stale");
    assertThat(check(REGISTER, "SET 1 0 1", "SET 2 2 9", "GET 2 3 4", "GET 1 5 6"))
        .contains("stale");
    assertThat(check(COUNTER, "INCR 1 0 1", "INCR 2 2 3", "GET 1 4 5")).contains("stale");
  }

  @Test
  void aDuplicatedPopIsRejected() {
    assertThat(check(QUEUE, "RPUSH 1 0 1", "LPOP 1 2 5", "LPOP 1 3 4")).contains("twice");
  }

  @Test
  void aValueFromNowhereIsRejected() {
    assertThat(check(REGISTER, "GET 1 0 1", "SET 1 2 3")).contains("had not been written");
    assertThat(check(COUNTER, "INCR 0 0 ?", "GET 2 1 2")).contains("more increments");
    assertThat(check(QUEUE, "LPOP 1 0 1", "RPUSH 1 2 3")).contains("before its push");
  }

  @Test
  void anUnansweredRequestTakesEffectLateOrNeverButNotTwice() {
    assertThat(check(REGISTER, "SET 1 0 ?", "GET 0 1 2", "GET 1 3 4")).isEmpty();
    assertThat(check(REGISTER, "SET 1 0 ?", "GET 1 1 2", "GET 0 3 4")).isNotEmpty();
    assertThat(check(COUNTER, "INCR 0 0 ?", "INCR 1 1 2", "INCR 3 3 4")).isEmpty();
    assertThat(check(QUEUE, "RPUSH 1 0 1", "LPOP 0 2 ?", "LPOP 0 3 4")).isEmpty();
    assertThat(check(QUEUE, "RPUSH 1 0 1", "RPUSH 2 0 1", "LPOP 0 2 ?", "LPOP 0 3 4")).isNotEmpty();
  }

  @Test
  void everyVerdictIsThatOfASearchOfAllOrders() {
    int histories = 10_000;
    for (Key.Type type : Key.Type.values()) {
      int rejected = 0;
      for (int seed = 0; seed < histories; seed++) {
        Random random = new Random(seed);
        List<Operation> history = honestHistory(type, 2 + random.nextInt(7), random);
        distort(history, random);
        boolean accepted = type.violation(history).isEmpty();
        assertThat(accepted)
            .as("%s, seed %d: %s", type, seed, history)
            .isEqualTo(hasOrder(history, new ArrayDeque<>()));
        rejected += accepted ? 0 : 1;
      }
      assertThat(rejected).as("%s rejections", type).isBetween(histories / 10, histories * 9 / 10);
    }
  }

  @Test
  void aLongHistoryWithManyUnknownsIsAccepted() {
    for (Key.Type type : Key.Type.values()) {
      assertThat(type.violation(honestHistory(type, 300_000, new Random(1)))).isEmpty();
    }
  }

  /** Each line is an action, a value, a start and an end. */
  private static String check(Key.Type type, String... lines) {
    Optional<String> violation =
        type.violation(Stream.of(lines).map(LinearizabilityTest::parse).toList());
    return violation.orElse("");
  }

  private static Operation parse(String line) {
    String[] words = line.split(" ", -1);
    long end = words[3].equals("?") ? NEVER : Long.parseLong(words[3]);
    return new Operation(
        Action.valueOf(words[0]), Long.parseLong(words[1]), Long.parseLong(words[2]), end);
  }

  private static List<Operation> honestHistory(Key.Type type, int length, Random random) {
    List<Operation> history = new ArrayList<>();
    Deque<Long> state = new ArrayDeque<>();
    for (long step = 1; step <= length; step++) {
      Action action = random.nextBoolean() ? type.update : type.observation;
      long start = 2 * step - random.nextInt(5);
      if (random.nextInt(6) > 0) {
        long value = apply(action, step, state);
        history.add(new Operation(action, value, start, 2 * step + random.nextInt(5)));
      } else {
        if (random.nextBoolean()) {
          apply(action, step, state);
        }
        history.add(new Operation(action, action.sendsValue() ? step : NOTHING, start, NEVER));
      }
    }
    return history;
  }

  /** Moves some operations in time and changes some replies, which may or may not show. */
  private static void distort(List<Operation> history, Random random) {
    history.replaceAll(
        old -> {
          if (!old.isAnswered() || random.nextInt(3) > 0) {
            return old;
          }
          if (!old.action().sendsValue() && random.nextBoolean()) {
            long value = history.get(random.nextInt(history.size())).value();
            return new Operation(old.action(), value, old.start(), old.end());
          }
          long start = random.nextInt(2 * history.size());
          return new Operation(old.action(), old.value(), start, start + random.nextInt(4));
        });
  }

  private static boolean hasOrder(List<Operation> left, Deque<Long> state) {
    if (left.stream().noneMatch(Operation::isAnswered)) {
      return true;
    }
    long firstEnd = left.stream().mapToLong(Operation::end).min().orElseThrow();
    for (Operation next : left) {
      Deque<Long> after = new ArrayDeque<>(state);
      long value = apply(next.action(), next.value(), after);
      if (next.start() <= firstEnd && (!next.isAnswered() || value == next.value())) {
        List<Operation> rest = new ArrayList<>(left);
        rest.remove(next);
        if (hasOrder(rest, after)) {
          return true;
        }
      }
    }
    return false;
  }

  /** The plain model. A register's or counter's value is the last of {@code state}. */
  private static long apply(Action action, long argument, Deque<Long> state) {
    long last = state.isEmpty() ? NOTHING : state.getLast();
    return switch (action) {
      case GET -> last;
      case LPOP -> state.isEmpty() ? NOTHING : state.removeFirst();
      case SET, RPUSH, INCR -> {
        state.add(action == Action.INCR ? last + 1 : argument);
        yield state.getLast();
      }
    };
  }
}
