package dev.redoubt.it.nemesis;

import static java.util.Comparator.comparingLong;

import dev.redoubt.it.nemesis.Operation.Action;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A queue is linearizable unless a value is popped twice or before its push, overtakes another, or
 * is surely inside while a pop finds nothing. Values that no reply shows are given to the
 * unanswered pops, earliest to earliest, which keeps them inside no longer than need be.
 */
final class QueueCheck {
  private static final Operation NO_POP =
      new Operation(Action.LPOP, Operation.NOTHING, Operation.NEVER, Operation.NEVER);

  /** The value is surely inside from the end of its push to the start of its pop. */
  private record Stay(Operation push, Operation pop) {
    long since() {
      return push.end();
    }

    long until() {
      return pop.start();
    }
  }

  private QueueCheck() {}

  static Optional<String> violation(List<Operation> operations) {
    Map<Long, Operation> pushes = new HashMap<>();
    operations.stream()
        .filter(operation -> operation.action() == Action.RPUSH)
        .forEach(push -> pushes.put(push.value(), push));
    List<Operation> pops =
        operations.stream()
            .filter(operation -> operation.action() == Action.LPOP)
            .sorted(comparingLong(Operation::start))
            .toList();
    List<Stay> stays = new ArrayList<>();
    for (Operation pop : pops) {
      if (pop.value() != Operation.NOTHING) {
        Operation push = pushes.remove(pop.value());
        if (push == null || pop.end() < push.start()) {
          return Optional.of(pop + " shows a value that was popped twice, or before its push");
        }
        stays.add(new Stay(push, pop));
      }
    }
    Iterator<Operation> unanswered = pops.stream().filter(pop -> !pop.isAnswered()).iterator();
    pushes.values().stream()
        .filter(Operation::isAnswered)
        .sorted(comparingLong(Operation::end))
        .forEach(
            push -> stays.add(new Stay(push, unanswered.hasNext() ? unanswered.next() : NO_POP)));
    stays.sort(comparingLong(Stay::since));
    return overtaking(stays).or(() -> falseEmptiness(stays, pops));
  }

  private static Optional<String> overtaking(List<Stay> stays) {
    // Of the values that were inside by each time, the one that leaves last.
    TreeMap<Long, Stay> lastToLeave = new TreeMap<>();
    for (Stay stay : stays) {
      Map.Entry<Long, Stay> ahead = lastToLeave.lowerEntry(stay.push().start());
      if (ahead != null && stay.pop().end() < ahead.getValue().until()) {
        return Optional.of(stay.pop() + " overtakes " + ahead.getValue().push());
      }
      if (lastToLeave.isEmpty() || stay.until() > lastToLeave.lastEntry().getValue().until()) {
        lastToLeave.put(stay.since(), stay);
      }
    }
    return Optional.empty();
  }

  private static Optional<String> falseEmptiness(List<Stay> stays, List<Operation> pops) {
    // The start of each unbroken time with something inside, and the value whose leaving ends it.
    TreeMap<Long, Stay> occupied = new TreeMap<>();
    for (Stay stay : stays) {
      Map.Entry<Long, Stay> latest = occupied.lastEntry();
      if (latest == null || latest.getValue().until() <= stay.since()) {
        occupied.put(stay.since(), stay);
      } else if (stay.until() > latest.getValue().until()) {
        occupied.put(latest.getKey(), stay);
      }
    }
    for (Operation pop : pops) {
      Map.Entry<Long, Stay> during = occupied.lowerEntry(pop.start());
      if (pop.value() == Operation.NOTHING
          && during != null
          && pop.end() < during.getValue().until()) {
        return Optional.of(pop + " misses " + during.getValue().push());
      }
    }
    return Optional.empty();
  }
}
