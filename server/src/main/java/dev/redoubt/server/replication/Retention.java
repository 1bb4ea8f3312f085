package dev.redoubt.server.replication;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.redoubt.replication.log.Backlog;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Decides how much the backlog keeps, unless the operator has.
 *
 * <p>No one size is right. A megabyte is a hundredth of a second under load, and enough for a
 * restart would be wasted on a node that has gone quiet or whose replicas are all present. So what
 * is kept beyond the first megabyte is the last minute's writes, up to a ceiling that depends on
 * who may come to ask for them.
 */
final class Retention {
  private static final long MB = 1 << 20;
  private static final long LEAST_BYTES = MB;

  /** Covers what is in flight between nodes when a link breaks or a primary is replaced. */
  private static final long LINKED_BYTES = 32 * MB;

  /** Covers a restart. */
  private static final long AWAITING_BYTES = 256 * MB;

  private static final long MEMORY_SECONDS = 60;

  private record Mark(long second, long offset) {}

  private final Backlog backlog;
  private final Queue<Mark> marks = new ArrayDeque<>();
  private long chosenBytes;
  private long mostBytes = Long.MAX_VALUE;
  private long keptBytes;
  private long markedSecond = Long.MIN_VALUE;
  private long awaitingUntilSecond = Long.MIN_VALUE;
  private int links;

  Retention(Backlog backlog) {
    this.backlog = backlog;
  }

  /** Takes the operator's size, or 0 for none. */
  void choose(long bytes) {
    chosenBytes = bytes;
    keep(bytes > 0 ? bytes : Math.max(keptBytes, LEAST_BYTES));
  }

  /** Keeps the automatic size in proportion to {@code maxmemory}, which is 0 if there is none. */
  void fitInto(long maxMemoryBytes) {
    mostBytes = maxMemoryBytes == 0 ? Long.MAX_VALUE : Math.max(LEAST_BYTES, maxMemoryBytes / 8);
  }

  /** The most that is kept just now. */
  long keptBytes() {
    return keptBytes;
  }

  /** {@code linksNow} counts this node's replicas and its primary, so a promotion loses one. */
  void update(long nowNanos, int linksNow) {
    long second = NANOSECONDS.toSeconds(nowNanos);
    if (linksNow < links) {
      awaitingUntilSecond = second + MEMORY_SECONDS;
    }
    boolean changed = linksNow != links || second != markedSecond;
    links = linksNow;
    if (chosenBytes > 0 || !changed) {
      return;
    }
    if (second != markedSecond) {
      markedSecond = second;
      forgetOldWrites(second);
    }
    long usualBytes = links > 0 ? LINKED_BYTES : LEAST_BYTES;
    keep(Math.min(mostBytes, second < awaitingUntilSecond ? AWAITING_BYTES : usualBytes));
  }

  private void forgetOldWrites(long second) {
    marks.add(new Mark(second, backlog.end()));
    while (marks.element().second <= second - MEMORY_SECONDS) {
      backlog.keep(Math.max(LEAST_BYTES, backlog.end() - marks.remove().offset));
    }
  }

  private void keep(long bytes) {
    keptBytes = bytes;
    backlog.keep(bytes);
  }
}
