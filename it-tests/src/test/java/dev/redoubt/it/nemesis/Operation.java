package dev.redoubt.it.nemesis;

import java.time.Instant;

/**
 * One request as its client saw it. Times are nanoseconds since 1970, on a clock that never steps.
 *
 * @param value what was written or pushed, or else the reply
 * @param end {@link #NEVER} if no reply came, so that it may take effect at any later time, or not
 */
record Operation(Action action, long value, long start, long end) {
  static final long NEVER = Long.MAX_VALUE;

  /** The value of a missing key, of an empty queue and of a reply that did not come. */
  static final long NOTHING = 0;

  enum Action {
    SET,
    INCR,
    RPUSH,
    GET,
    LPOP;

    boolean sendsValue() {
      return this == SET || this == RPUSH;
    }
  }

  boolean isAnswered() {
    return end != NEVER;
  }

  @Override
  public String toString() {
    return "%s %d (%s to %s)"
        .formatted(action, value, instant(start), isAnswered() ? instant(end) : "no reply");
  }

  private static Instant instant(long nanos) {
    return Instant.EPOCH.plusNanos(nanos);
  }
}
