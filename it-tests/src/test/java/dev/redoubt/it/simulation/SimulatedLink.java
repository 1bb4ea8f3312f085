package dev.redoubt.it.simulation;

import dev.redoubt.replication.group.LinkIdentity;
import dev.redoubt.replication.group.Probe;
import dev.redoubt.replication.group.ReplicaTicket;

/** One replication connection. As with TCP, nothing arrives after a message that was lost. */
final class SimulatedLink {
  private static final long TIMEOUT_NANOS = 1_000_000_000;
  private static final long RETRY_NANOS = 40_000_000;

  final SimulatedNode replica;

  /** Null if the address leads nowhere. */
  private final SimulatedNode primary;

  /** Null for a replica that is in no group. */
  private final LinkIdentity identity;

  private ReplicaTicket ticket;
  private boolean broken;
  private boolean linked;
  private boolean closedByReplica;
  private long heardAt;
  private long echo = Probe.NO_LEASE;
  private long lastArrivalUp;
  private long lastArrivalDown;

  SimulatedLink(SimulatedNode primary, SimulatedNode replica, LinkIdentity identity) {
    this.primary = primary;
    this.replica = replica;
    this.identity = identity;
    heardAt = replica.nowNanos();
    closedByReplica = primary == null || !primary.isRunning();
    if (!closedByReplica) {
      Log held = replica.log;
      toPrimary(() -> sync(held));
    }
  }

  boolean isLinked() {
    return linked && !closedByReplica;
  }

  boolean needsRetry() {
    return replica.nowNanos() - heardAt > (closedByReplica ? RETRY_NANOS : TIMEOUT_NANOS);
  }

  void closeAtPrimary() {
    primary.feeds.remove(this);
    toReplica(() -> closedByReplica = true);
  }

  void feed(Log log) {
    toReplica(() -> receive(log));
  }

  void probe(Probe probe) {
    toReplica(
        () -> {
          heardAt = replica.nowNanos();
          if (ticket != null && replica.membership.grant(identity, probe)) {
            echo = probe.expiry();
            receive(replica.log);
          }
        });
  }

  private void sync(Log held) {
    Log log = primary.log;
    boolean full = !log.startsWith(held);
    ticket = identity == null ? null : primary.membership.admit(identity, replica.address, full);
    if (identity == null ? primary.gate() == null : ticket == null) {
      closeAtPrimary();
      return;
    }
    primary.feeds.removeIf(other -> other.replica == replica);
    primary.feeds.add(this);
    if (full) {
      // The old data goes before the new arrives.
      toReplica(replica::discardData);
      lastArrivalDown += replica.world.random.nextLong(50_000_000);
    }
    toReplica(
        () -> {
          linked = true;
          receive(log);
        });
  }

  private void receive(Log log) {
    replica.log = log;
    heardAt = replica.nowNanos();
    long expiry = echo;
    toPrimary(
        () -> {
          if (ticket != null && !primary.membership.acknowledged(ticket, log.length(), expiry)) {
            closeAtPrimary();
          }
        });
  }

  private void toPrimary(Runnable message) {
    lastArrivalUp = send(replica, primary, lastArrivalUp, message);
  }

  private void toReplica(Runnable message) {
    Runnable ifOpen =
        () -> {
          if (replica.upstreamLink == this && !closedByReplica) {
            message.run();
          }
        };
    lastArrivalDown = send(primary, replica, lastArrivalDown, ifOpen);
  }

  private long send(Machine from, Machine to, long notBefore, Runnable message) {
    Network network = replica.world.network;
    broken |= network.isCut(from, to);
    long arrival = Math.max(notBefore, network.arrival());
    if (!broken) {
      replica.world.at(arrival, to.inThisRun(message));
    }
    return arrival;
  }
}
