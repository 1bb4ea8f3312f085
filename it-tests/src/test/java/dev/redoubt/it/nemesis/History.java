package dev.redoubt.it.nemesis;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** All that the clients saw, and their common clock. Any thread may use it. */
final class History {
  private final long origin =
      Duration.between(Instant.EPOCH, Instant.now()).toNanos() - System.nanoTime();
  private final Map<Key, List<Operation>> operations = new LinkedHashMap<>();
  private long lastValue = Operation.NOTHING;
  private long lastCommittedStart;

  long now() {
    return origin + System.nanoTime();
  }

  synchronized long newValue() {
    return ++lastValue;
  }

  synchronized void add(Key key, Operation operation) {
    operations.computeIfAbsent(key, _ -> new ArrayList<>()).add(operation);
    if (operation.isAnswered() && operation.action() == key.type().update) {
      lastCommittedStart = Math.max(lastCommittedStart, operation.start());
    }
  }

  /** Whether a write that was sent after this time has been acknowledged. */
  synchronized boolean hasCommittedSince(long time) {
    return lastCommittedStart > time;
  }

  synchronized List<Key> keys() {
    return List.copyOf(operations.keySet());
  }

  synchronized long count(Predicate<Operation> wanted) {
    return operations.values().stream().flatMap(List::stream).filter(wanted).count();
  }

  /** One for each key that is not linearizable. */
  synchronized List<String> violations() {
    List<String> violations = new ArrayList<>();
    operations.forEach(
        (key, ofKey) ->
            key.type().violation(ofKey).ifPresent(why -> violations.add(key + ": " + why)));
    return violations;
  }
}
