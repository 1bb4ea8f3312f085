package dev.redoubt.it.nemesis;

import static java.util.Comparator.comparingLong;

import dev.redoubt.it.nemesis.Operation.Action;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * A counter's replies give the order away. It remains to fill each gap with the earliest unanswered
 * increment, and to see that the order never runs against time.
 */
final class CounterCheck {
  private CounterCheck() {}

  static Optional<String> violation(List<Operation> operations) {
    Iterator<Operation> unanswered =
        operations.stream()
            .filter(operation -> operation.action() == Action.INCR && !operation.isAnswered())
            .sorted(comparingLong(Operation::start))
            .iterator();
    List<Operation> inOrder =
        operations.stream()
            .filter(Operation::isAnswered)
            .sorted(
                comparingLong(Operation::value)
                    .thenComparing(operation -> operation.action() == Action.GET)
                    .thenComparingLong(Operation::end))
            .toList();
    long count = 0;
    Operation lastToStart = null;
    for (Operation operation : inOrder) {
      long found = operation.value() - (operation.action() == Action.INCR ? 1 : 0);
      if (found < count) {
        return Optional.of(operation + " repeats a count, so an increment was lost");
      }
      for (; count < found; count++) {
        if (!unanswered.hasNext()) {
          return Optional.of(operation + " counts more increments than were sent");
        }
        lastToStart = later(lastToStart, unanswered.next());
      }
      count = operation.value();
      lastToStart = later(lastToStart, operation);
      if (operation.end() < lastToStart.start()) {
        return Optional.of(lastToStart + " is stale after " + operation);
      }
    }
    return Optional.empty();
  }

  private static Operation later(Operation known, Operation next) {
    return known == null || next.start() > known.start() ? next : known;
  }
}
