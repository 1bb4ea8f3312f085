package dev.redoubt.server.disk;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The record of one kind of background work, saving or rewriting, and when it is next due. */
final class Runs {
  private static final long LONGEST_REST_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final long FIRST_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private long count;
  private int failuresInARow;
  private long beganAtNanos;
  private long endedAtNanos;
  private long lastNanos = -1;

  void begin() {
    beganAtNanos = System.nanoTime();
  }

  void end(boolean succeeded) {
    endedAtNanos = System.nanoTime();
    lastNanos = endedAtNanos - beganAtNanos;
    count += succeeded ? 1 : 0;
    failuresInARow = succeeded ? 0 : failuresInARow + 1;
  }

  boolean hasFailed() {
    return failuresInARow > 0;
  }

  /** Whether a pause has passed that doubles with each failure, up to {@code longest}. */
  boolean mayRetry(Duration longest) {
    long pause = FIRST_RETRY_NANOS << Math.min(failuresInARow, 20);
    return !hasFailed() || System.nanoTime() - endedAtNanos >= Math.min(pause, longest.toNanos());
  }

  /** Whether the last run has been followed by a rest {@code times} as long, or a minute. */
  boolean hasRested(int times) {
    return lastNanos < 0
        || System.nanoTime() - endedAtNanos >= Math.min(times * lastNanos, LONGEST_REST_NANOS);
  }

  long count() {
    return count;
  }

  int failuresInARow() {
    return failuresInARow;
  }

  long lastSeconds() {
    return lastNanos < 0 ? -1 : TimeUnit.NANOSECONDS.toSeconds(lastNanos);
  }

  long currentSeconds() {
    return TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - beganAtNanos);
  }
}
