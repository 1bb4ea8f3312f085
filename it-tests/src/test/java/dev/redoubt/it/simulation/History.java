package dev.redoubt.it.simulation;

import java.util.ArrayList;
import java.util.List;

/** The one log that clients have been shown. Each reply must agree with all before it. */
final class History {
  private final List<Long> revealed = new ArrayList<>();
  private long lastWrite;

  long newWrite() {
    return ++lastWrite;
  }

  int size() {
    return revealed.size();
  }

  /**
   * Takes a reply.
   *
   * @param seen the log that the request was executed against
   * @param knownAtArrival how much had been revealed when the request arrived
   */
  void reveal(Machine node, List<Long> seen, int knownAtArrival) {
    if (seen.size() < knownAtArrival) {
      throw new AssertionError(node + " answered from a log that lacks acknowledged writes");
    }
    // A write is unique, and so is the log before it.
    int shared = Math.min(seen.size(), revealed.size());
    if (shared > 0 && !seen.get(shared - 1).equals(revealed.get(shared - 1))) {
      throw new AssertionError(node + " answered from a log that replaces an acknowledged write");
    }
    revealed.addAll(seen.subList(shared, seen.size()));
  }

  /** Every copy has been destroyed, so nothing is promised any more. */
  void forget() {
    revealed.clear();
  }

  boolean isHeldBy(List<Long> log) {
    return log.size() >= revealed.size() && log.subList(0, revealed.size()).equals(revealed);
  }
}
