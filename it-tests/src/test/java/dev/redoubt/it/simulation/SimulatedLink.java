package dev.redoubt.it.simulation;

import dev.redoubt.replication.group.LinkIdentity;
import dev.redoubt.replication.group.Probe;
import dev.redoubt.replication.group.ReplicaTicket;
import java.util.ArrayList;
import java.util.List;

/** One replication connection. As with TCP, nothing arrives after a message that was lost. */
final class SimulatedLink {
  private static final long TIMEOUT_NANOS = 1_000_000_000;

  final SimulatedNode primary;
  final SimulatedNode replica;

  /** Null for a replica that is in no group. */
  private final LinkIdentity identity;

  private ReplicaTicket ticket;
  private boolean broken;
  private boolean linked;
  private boolean closedByReplica;
  private long heardAt;
  private long echo = Probe.NO_LEASE;

  SimulatedLink(SimulatedNode primary, SimulatedNode replica, LinkIdentity identity) {
    this.primary = primary;
    this.replica = replica;
    this.identity = identity;
    heardAt = replica.nowNanos();
    List<Long> held = List.copyOf(replica.log);
    toPrimary(() -> sync(held));
  }

  boolean isLinked() {
    return linked && !closedByReplica;
  }

  boolean needsRetry() {
    return closedByReplica || replica.nowNanos() - heardAt > TIMEOUT_NANOS;
  }

  void closeAtReplica() {
    closedByReplica = true;
  }

  void closeAtPrimary() {
    primary.feeds.remove(this);
    toReplica(this::closeAtReplica);
  }

  void feed(long write) {
    toReplica(() -> receive(List.of(write)));
  }

  void probe(Probe probe) {
    if (ticket != null) {
      toReplica(
          () -> {
            if (replica.membership.grant(identity, probe)) {
              echo = probe.expiry();
              receive(List.of());
            }
          });
    }
  }

  private void sync(List<Long> held) {
    List<Long> log = primary.log;
    boolean full = held.size() > log.size() || !log.subList(0, held.size()).equals(held);
    ticket = identity == null ? null : primary.membership.admit(identity, replica.address, full);
    if (identity == null ? !primary.feedsStrangers() : ticket == null) {
      closeAtPrimary();
      return;
    }
    primary.feeds.removeIf(other -> other.replica == replica);
    primary.feeds.add(this);
    List<Long> missing = List.copyOf(log.subList(full ? 0 : held.size(), log.size()));
    toReplica(
        () -> {
          replica.log = full ? new ArrayList<>() : replica.log;
          linked = true;
          receive(missing);
        });
  }

  private void receive(List<Long> writes) {
    replica.log.addAll(writes);
    heardAt = replica.nowNanos();
    long offset = replica.log.size();
    long expiry = echo;
    toPrimary(
        () -> {
          if (ticket != null && !primary.membership.acknowledged(ticket, offset, expiry)) {
            closeAtPrimary();
          }
        });
  }

  private void toPrimary(Runnable message) {
    broken = broken || !primary.world.send(replica, primary, message);
  }

  private void toReplica(Runnable message) {
    Runnable ifOpen =
        () -> {
          if (replica.upstreamLink == this && !closedByReplica) {
            message.run();
          }
        };
    broken = broken || !primary.world.send(primary, replica, ifOpen);
  }
}
