package dev.redoubt.server.introspection;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;

/** The latest delays of one kind: the worst of each second that had any. */
final class Spikes {
  record Spike(long second, int millis) {}

  private static final int KEPT = 160;
  private static final int BAR_WIDTH = 50;

  private final Deque<Spike> oldestFirst = new ArrayDeque<>();
  private int worstMillis;

  void add(long second, int millis) {
    worstMillis = Math.max(worstMillis, millis);
    boolean sameSecond = !oldestFirst.isEmpty() && latest().second == second;
    int before = sameSecond ? oldestFirst.removeLast().millis : 0;
    oldestFirst.addLast(new Spike(second, Math.max(before, millis)));
    if (oldestFirst.size() > KEPT) {
      oldestFirst.removeFirst();
    }
  }

  List<Spike> history() {
    return List.copyOf(oldestFirst);
  }

  Spike latest() {
    return oldestFirst.getLast();
  }

  /** Of all that there have been, kept or not. */
  int worstMillis() {
    return worstMillis;
  }

  String summary(String event) {
    IntSummaryStatistics kept = statistics();
    return event
        + " - high "
        + kept.getMax()
        + " ms, low "
        + kept.getMin()
        + " ms (all time high "
        + worstMillis
        + " ms)\n";
  }

  /** A bar for each spike, oldest first. */
  String graph(long nowSecond) {
    int high = statistics().getMax();
    StringBuilder bars = new StringBuilder();
    for (Spike spike : oldestFirst) {
      String bar = "#".repeat((int) Math.ceilDiv((long) spike.millis * BAR_WIDTH, high));
      bars.append(
          String.format(
              Locale.ROOT, "%6d s ago %6d ms %s\n", nowSecond - spike.second, spike.millis, bar));
    }
    return bars.toString();
  }

  private IntSummaryStatistics statistics() {
    return oldestFirst.stream().mapToInt(Spike::millis).summaryStatistics();
  }
}
