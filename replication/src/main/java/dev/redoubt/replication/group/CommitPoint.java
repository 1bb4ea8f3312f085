package dev.redoubt.replication.group;

/**
 * What a primary may reveal. There is one for each unbroken time as primary, and it stops for good
 * when that ends, so a reply that it does not cover by then is never sent. Any thread may read it.
 */
public final class CommitPoint {
  private volatile long offset = Long.MIN_VALUE;
  private volatile long leaseExpiry = Probe.NO_LEASE;

  CommitPoint() {}

  /**
   * Whether a reply may leave.
   *
   * @param revealedOffset how much of the log the reply depends on
   * @param executedAtNanos any time after the request arrived, on the membership's clock
   */
  public boolean covers(long revealedOffset, long executedAtNanos) {
    return revealedOffset <= offset && executedAtNanos < leaseExpiry;
  }

  /** Returns whether that may let more replies go. */
  boolean moveTo(long newOffset, long newLeaseExpiry) {
    boolean advanced = newOffset > offset || newLeaseExpiry > leaseExpiry;
    offset = newOffset;
    leaseExpiry = newLeaseExpiry;
    return advanced;
  }

  /** Keeps what was executed until now releasable, and nothing later. */
  void endLeaseAt(long nowNanos) {
    leaseExpiry = Math.min(leaseExpiry, nowNanos);
  }
}
