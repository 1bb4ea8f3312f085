package dev.redoubt.it.nemesis;

import static java.util.Comparator.comparingLong;

import dev.redoubt.it.nemesis.Operation.Action;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A write and the reads of its value must follow each other with nothing between. So a register is
 * linearizable unless a read is from the future, or two such reigns must each precede the other.
 */
final class RegisterCheck {
  private static final Operation CREATION =
      new Operation(Action.SET, Operation.NOTHING, Long.MIN_VALUE, Long.MIN_VALUE);

  private record Reign(Operation write, Operation firstToEnd, Operation lastToStart) {
    Reign with(Operation read) {
      return new Reign(
          write,
          read.end() < firstToEnd.end() ? read : firstToEnd,
          read.start() > lastToStart.start() ? read : lastToStart);
    }
  }

  private RegisterCheck() {}

  static Optional<String> violation(List<Operation> operations) {
    Map<Long, Reign> reigns = new HashMap<>();
    reigns.put(Operation.NOTHING, new Reign(CREATION, CREATION, CREATION));
    for (Operation write : operations) {
      if (write.action() == Action.SET) {
        reigns.put(write.value(), new Reign(write, write, write));
      }
    }
    for (Operation read : operations) {
      if (read.action() == Action.GET && read.isAnswered()) {
        Reign reign = reigns.get(read.value());
        if (reign == null || read.end() < reign.write().start()) {
          return Optional.of(read + " shows a value that had not been written");
        }
        reigns.put(read.value(), reign.with(read));
      }
    }
    return overlap(
        reigns.values().stream().sorted(comparingLong(r -> r.firstToEnd().end())).toList());
  }

  private static Optional<String> overlap(List<Reign> byFirstEnd) {
    // Of the reigns that had begun by each time, the one that lasts longest.
    TreeMap<Long, Reign> longest = new TreeMap<>();
    for (Reign reign : byFirstEnd) {
      Map.Entry<Long, Reign> before = longest.lowerEntry(reign.lastToStart().start());
      if (before != null && reign.firstToEnd().end() < before.getValue().lastToStart().start()) {
        return Optional.of(
            before.getValue().lastToStart() + " is stale after " + reign.firstToEnd());
      }
      if (longest.isEmpty()
          || reign.lastToStart().start() > longest.lastEntry().getValue().lastToStart().start()) {
        longest.put(reign.firstToEnd().end(), reign);
      }
    }
    return Optional.empty();
  }
}
