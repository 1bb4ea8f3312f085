package dev.redoubt.replication.group;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.AwakeClock;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.InSyncChange;
import dev.redoubt.replication.group.Awaited.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One unbroken time as primary: it keeps the leases fresh and moves the commit point. */
final class Primacy {
  private static final Logger log = LoggerFactory.getLogger(Primacy.class);

  private static final int PROBES_PER_PERIOD = 3;

  /** Some clients look for another primary only when they are disconnected. */
  private static final long LONGEST_WITHOUT_LEASE_MILLIS = 2_000;

  private final CommitPoint commitPoint = new CommitPoint();
  private final NodeHost host;
  private final AwakeClock awake;
  private final CommitPolicy policy;
  private final InSyncSet inSync;
  private final long predecessorLeaseExpiry;
  private long epoch;
  private boolean yielded;
  private long probedAt;
  private long leasedAt;
  private boolean governed;

  /**
   * Starts as the record's primary.
   *
   * @param predecessorLeaseExpiry until when the primary before may still answer reads
   */
  Primacy(
      NodeHost host,
      AwakeClock awake,
      CommitPolicy policy,
      GroupRecord record,
      long predecessorLeaseExpiry) {
    this.policy = policy;
    this.host = host;
    this.awake = awake;
    this.inSync = new InSyncSet(host, awake, policy);
    this.predecessorLeaseExpiry = predecessorLeaseExpiry;
    this.leasedAt = awake.millis();
    adopt(record);
  }

  CommitPoint commitPoint() {
    return commitPoint;
  }

  void adopt(GroupRecord record) {
    yielded &= record.getEpoch() == epoch;
    epoch = record.getEpoch();
    inSync.adopt(record);
    moveCommitPoint();
  }

  /** The data path has become able to feed replicas, so their silence counts from now. */
  void open() {
    inSync.restartTimers();
  }

  @Nullable ReplicaTicket admit(LinkIdentity identity, boolean fullSync) {
    return inSync.admit(identity, fullSync);
  }

  boolean acknowledge(ReplicaTicket ticket, long offset, long echoedExpiry) {
    Follower follower = inSync.holderOf(ticket);
    if (follower == null) {
      return false;
    }
    boolean isFirst = follower.acknowledged == Long.MIN_VALUE;
    follower.acknowledge(offset, echoedExpiry, host.nowNanos());
    if (isFirst) {
      probe();
    }
    moveCommitPoint();
    return true;
  }

  /**
   * Lets time pass.
   *
   * @param governed whether sentinels that can change the record are in touch
   * @param draining whether the log has stopped growing
   */
  void tick(boolean governed, boolean draining) {
    this.governed = governed;
    long now = host.nowNanos();
    int period = Math.min(host.leaseMillis(), host.replicaTimeoutMillis());
    if (awake.since(probedAt) + AwakeClock.TICK_MILLIS / 2 >= period / PROBES_PER_PERIOD) {
      probe();
    }
    // With no sentinel to commit it, a join could only stall writes. And a joiner made no promise
    // to the predecessor, so it must not become promotable too early.
    inSync.tick(governed && !draining && now >= predecessorLeaseExpiry, this::moveCommitPoint);
    moveCommitPoint();
    if (!yielded && now < inSync.leaseExpiry()) {
      leasedAt = awake.millis();
    } else if (awake.since(leasedAt) > LONGEST_WITHOUT_LEASE_MILLIS + host.leaseMillis()) {
      Awaited awaited = awaited();
      log.warn(
          "Nothing can commit. This node is waiting for {}",
          awaited.reason() == Reason.NOTHING
              ? "an in-sync replica to renew its lease"
              : awaited.description());
      host.disconnectClients();
      leasedAt = awake.millis();
    }
  }

  /**
   * Gives up the leases for the rest of the epoch, if every awaited replica has the whole log. The
   * log must have stopped growing.
   */
  boolean tryToYield() {
    if (!yielded
        && inSync.committedOffset() >= host.logEnd()
        && host.nowNanos() >= predecessorLeaseExpiry) {
      moveCommitPoint();
      end();
    }
    return yielded;
  }

  /** Stops the commit point. */
  void end() {
    yielded = true;
    commitPoint.endLeaseAt(host.nowNanos());
  }

  @Nullable InSyncChange change() {
    return yielded ? null : inSync.change();
  }

  int goodReplicas() {
    return inSync.goodReplicas();
  }

  Awaited awaited() {
    if (yielded) {
      return Awaited.of(Reason.HANDOVER);
    }
    List<Endpoint> failing = inSync.failing();
    if (!failing.isEmpty() && change() != null) {
      return new Awaited(governed ? Reason.REMOVAL : Reason.SENTINELS, failing);
    }
    if (goodReplicas() < policy.minReplicas) {
      return new Awaited(Reason.MIN_REPLICAS, failing);
    }
    return Awaited.of(host.nowNanos() < predecessorLeaseExpiry ? Reason.LEASE : Reason.NOTHING);
  }

  private void probe() {
    probedAt = awake.millis();
    host.probe(Probe.sentAt(host.nowNanos(), host.leaseMillis()));
  }

  private void moveCommitPoint() {
    if (!yielded
        && host.nowNanos() >= predecessorLeaseExpiry
        && commitPoint.moveTo(inSync.committedOffset(), inSync.leaseExpiry())) {
      host.commitPointAdvanced();
    }
  }
}
