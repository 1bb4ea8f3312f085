package dev.redoubt.replication.group;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * A primary's request for a lease. A replica that echoes {@code expiry} promises not to serve as a
 * primary for {@code leaseMillis} from when it saw the probe.
 *
 * @param expiry when, on the primary's own clock, the primary stops relying on that promise
 */
public record Probe(long expiry, int leaseMillis) {
  /** What a replica echoes before it has seen a probe. */
  public static final long NO_LEASE = Long.MIN_VALUE;

  /** The primary gives up this share of a lease, in case its clock runs slower than a replica's. */
  private static final int DRIFT_DIVISOR = 16;

  static Probe sentAt(long nowNanos, int leaseMillis) {
    long leaseNanos = MILLISECONDS.toNanos(leaseMillis);
    return new Probe(nowNanos + leaseNanos - leaseNanos / DRIFT_DIVISOR, leaseMillis);
  }
}
