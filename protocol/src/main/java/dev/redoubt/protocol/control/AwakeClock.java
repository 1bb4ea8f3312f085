package dev.redoubt.protocol.control;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

/**
 * Time that stands still while this process does. Silence is measured on it, so that a process that
 * was stopped or starved of CPU does not blame others for what it failed to hear. It belongs to one
 * state machine, which reads it at least once a tick.
 */
public final class AwakeClock {
  /** How often drivers give their state machines the time. */
  public static final long TICK_MILLIS = 25;

  private static final long LONGEST_STEP_NANOS = MILLISECONDS.toNanos(2 * TICK_MILLIS);

  private long lastReading;
  private long awakeNanos;

  public AwakeClock(long nowNanos) {
    lastReading = nowNanos;
  }

  /** Takes a reading of a monotonic clock. */
  public void advanceTo(long nowNanos) {
    awakeNanos += Math.min(nowNanos - lastReading, LONGEST_STEP_NANOS);
    lastReading = nowNanos;
  }

  /** Returns how long the process has been awake since this clock was made. */
  public long millis() {
    return NANOSECONDS.toMillis(awakeNanos);
  }

  public long since(long earlierAwakeMillis) {
    return millis() - earlierAwakeMillis;
  }
}
