package dev.redoubt.replication.group;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.AwakeClock;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.InSyncChange;
import dev.redoubt.protocol.control.wire.LogPosition;
import dev.redoubt.protocol.control.wire.NodeState;
import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.protocol.control.wire.Order;
import dev.redoubt.protocol.control.wire.Watcher;
import java.util.Objects;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's place in its group. Sentinels send it the record and fences; it derives a {@link Duty}
 * from them, and reports its status back.
 *
 * <p>Only belonging to the group has to reach the disk before it is acted on. Fences, leases and
 * roles are tied to the incarnation, which a restart replaces, so a node that forgets them has also
 * dropped out of the in-sync set.
 */
public final class Membership {
  private static final Logger log = LoggerFactory.getLogger(Membership.class);

  private static final long HEARTBEAT_MILLIS = 100;

  /** A node that lost its folder gives its old group this long to claim it before founding one. */
  private static final long FOUNDING_DELAY_MILLIS = 1_000;

  private final NodeHost host;
  private final AwakeClock awake;
  private final String nodeId;
  private final long incarnation;
  private final boolean waitsForSentinel;
  private final Recent<String, Watcher> watchers;

  /** Signs that a node with no group stands at the address of some group's member. */
  private final Recent<String, GroupRecord> claimingGroups;

  private final Recent<Endpoint, Endpoint> claimingReplicas;

  private GroupRecord record;
  private boolean instructed;
  private long fencedEpoch;
  private long logEpoch;
  private long grantedUntil;
  private @Nullable Primacy primacy;
  private Duty duty;
  private boolean dutyAssumed = true;
  private long reportedAt;
  private boolean reportedFenced;
  private @Nullable InSyncChange reportedChange;

  /**
   * Makes the membership of a node that has just started. The node takes on {@link #duty} before it
   * serves anyone.
   *
   * @param waitsForSentinel whether, while in no group, to wait instead of acting as a primary
   */
  public Membership(
      NodeHost host, Optional<NodeState> stored, boolean waitsForSentinel, RandomGenerator random) {
    this.host = host;
    this.waitsForSentinel = waitsForSentinel;
    awake = new AwakeClock(host.nowNanos());
    watchers = new Recent<>(awake);
    claimingGroups = new Recent<>(awake);
    claimingReplicas = new Recent<>(awake);
    nodeId = stored.map(NodeState::getNodeId).orElseGet(() -> Records.newId(random));
    incarnation = random.nextLong(Records.OUT_OF_SYNC + 1, Long.MAX_VALUE);
    record = stored.map(NodeState::getRecord).orElse(Records.NONE);
    logEpoch = stored.map(NodeState::getLogEpoch).orElse(0L);
    // The run before this one may have granted a lease.
    grantedUntil = host.nowNanos() + MILLISECONDS.toNanos(host.leaseMillis());
    duty = dutyNow();
  }

  public synchronized Duty duty() {
    return duty;
  }

  /** Returns the newest record of this node's group, or {@link Records#NONE}. */
  public synchronized GroupRecord record() {
    return record;
  }

  /** To be called every {@link AwakeClock#TICK_MILLIS}. */
  public synchronized void tick() {
    awake.advanceTo(host.nowNanos());
    watchers.forgetOld();
    claimingGroups.forgetOld();
    claimingReplicas.forgetOld();
    if (primacy != null && (dutyAssumed || duty instanceof Duty.Drain)) {
      // With no sentinel to commit it, a join could only stall writes.
      primacy.tick(duty instanceof Duty.Lead && !watchers.isEmpty());
    }
    reconsiderDuty();
    if (awake.since(reportedAt) + AwakeClock.TICK_MILLIS / 2 >= HEARTBEAT_MILLIS
        || isFenced() != reportedFenced
        || !Objects.equals(change(), reportedChange)) {
      report();
    }
  }

  public synchronized void obey(Order order) {
    GroupRecord before = record;
    GroupRecord shown = order.getRecord();
    if (!isMember()) {
      considerJoining(order);
    } else if (Records.supersedes(shown, record)) {
      adopt(shown);
    }
    if (isMember() && shown.getGroupId().equals(record.getGroupId())) {
      instructed = true;
      watchers.see(order.getSender().getId(), order.getSender());
      if (order.getFence() && shown.getEpoch() == record.getEpoch()) {
        fencedEpoch = record.getEpoch();
      }
    }
    reconsiderDuty();
    if (record.getVersion() != before.getVersion() || isFenced() != reportedFenced) {
      report();
    }
  }

  /** The data path has taken on a duty. */
  @SuppressWarnings("ReferenceEquality") // An equal duty may have been given again since.
  public synchronized void assumed(Duty assumed) {
    if (assumed != duty) {
      return;
    }
    dutyAssumed = true;
    if (primacy != null && duty instanceof Duty.Lead) {
      primacy.open();
    }
    report();
  }

  /**
   * A replica of some group asks this node for data.
   *
   * @param fullSync whether the replica would have to discard what it has
   * @return null if it must be refused, for now at least
   */
  public synchronized @Nullable ReplicaTicket admit(
      LinkIdentity identity, Endpoint address, boolean fullSync) {
    if (!isMember()) {
      claimingReplicas.see(address, address);
    }
    boolean feeding = dutyAssumed || duty instanceof Duty.Drain;
    if (primacy == null || !feeding || !isCurrent(identity)) {
      return null;
    }
    return primacy.admit(identity, fullSync);
  }

  /**
   * A replica has received the log up to an offset.
   *
   * @param echoedExpiry from the last probe that it granted, or {@link Probe#NO_LEASE}
   * @return false if its link is out of date and must be closed
   */
  public synchronized boolean acknowledged(ReplicaTicket ticket, long offset, long echoedExpiry) {
    if (primacy == null || !primacy.acknowledge(ticket, offset, echoedExpiry)) {
      return false;
    }
    if (isFenced() != reportedFenced) {
      report();
    }
    return true;
  }

  /**
   * Promises a lease to the primary at the other end of a link, unless that link is out of date.
   */
  public synchronized boolean grant(LinkIdentity link, Probe probe) {
    if (!(duty instanceof Duty.Follow) || !isCurrent(link)) {
      return false;
    }
    if (logEpoch != link.epoch()) {
      logEpoch = link.epoch();
      host.persistSoon(stateWith(record));
    }
    grantedUntil =
        Math.max(grantedUntil, host.nowNanos() + MILLISECONDS.toNanos(probe.leaseMillis()));
    return true;
  }

  public synchronized NodeStatus status() {
    NodeHost.Condition condition = host.condition();
    var status =
        NodeStatus.newBuilder()
            .setNodeId(nodeId)
            .setIncarnation(incarnation)
            .setMember(isMember())
            .setRecord(claimingGroups.isEmpty() || isMember() ? record : claimingGroup())
            .setRole(role(condition))
            .setFenced(isFenced())
            .setPosition(position(condition))
            .setPriority(condition.priority())
            .setStalledMillis(condition.stalledMillis())
            .setUpstreamLinked(condition.upstreamLinked())
            .addAllWatchers(watchers.values());
    if (condition.upstream() != null) {
      status.setUpstream(Records.address(condition.upstream()));
    }
    condition.replicas().forEach(replica -> status.addReplicas(Records.address(replica)));
    claimingReplicas.values().forEach(replica -> status.addReplicas(Records.address(replica)));
    InSyncChange change = change();
    return (change == null ? status : status.setChange(change)).build();
  }

  private boolean isMember() {
    return Records.exists(record);
  }

  private boolean isCurrent(LinkIdentity link) {
    return link.groupId().equals(record.getGroupId()) && link.epoch() == record.getEpoch();
  }

  private void considerJoining(Order order) {
    GroupRecord shown = order.getRecord();
    if (Records.member(shown, nodeId) != null) {
      join(shown);
    } else if (Records.exists(shown)) {
      claimingGroups.see(shown.getGroupId(), shown);
    } else if (isLedByThisRun(order.getOffer()) && mayFoundGroup()) {
      join(order.getOffer());
    }
  }

  private GroupRecord claimingGroup() {
    return claimingGroups.values().getFirst();
  }

  private boolean mayFoundGroup() {
    return awake.millis() >= FOUNDING_DELAY_MILLIS
        && claimingGroups.isEmpty()
        && claimingReplicas.isEmpty()
        && host.condition().upstream() == null;
  }

  private void join(GroupRecord first) {
    host.persist(stateWith(first));
    log.info("Joined the group {} as node {}", first.getName(), nodeId);
    instructed = true;
    adopt(first);
  }

  private NodeState stateWith(GroupRecord known) {
    return NodeState.newBuilder().setNodeId(nodeId).setRecord(known).setLogEpoch(logEpoch).build();
  }

  private boolean isLedByThisRun(GroupRecord candidate) {
    return candidate.getPrimaryId().equals(nodeId)
        && Records.inSyncIncarnation(candidate, nodeId) == incarnation;
  }

  private void adopt(GroupRecord next) {
    record = next;
    if (isLedByThisRun(next)) {
      logEpoch = next.getEpoch();
      if (primacy == null) {
        long leaseExpiry = next.getLeasesReleased() ? Probe.NO_LEASE : grantedUntil;
        primacy = new Primacy(host, awake, next, leaseExpiry);
      } else {
        primacy.adopt(next);
      }
    } else if (primacy != null) {
      primacy.end();
      primacy = null;
    }
    host.persistSoon(stateWith(next));
  }

  private void reconsiderDuty() {
    Duty next = dutyNow();
    if (!next.isSameAs(duty)) {
      duty = next;
      dutyAssumed = false;
      host.assume(next);
    }
  }

  private Duty dutyNow() {
    if (!isMember()) {
      return waitsForSentinel ? new Duty.Wait() : new Duty.Unmanaged();
    }
    boolean fenced = fencedEpoch == record.getEpoch();
    if (primacy != null) {
      return fenced ? new Duty.Drain(primacy.commitPoint()) : new Duty.Lead(primacy.commitPoint());
    }
    if (fenced || !instructed || record.getPrimaryId().equals(nodeId)) {
      return new Duty.Wait();
    }
    boolean promotable = host.condition().priority() > 0;
    return new Duty.Follow(
        Records.endpoint(Records.primary(record).getAddress()),
        new LinkIdentity(record.getGroupId(), record.getEpoch(), nodeId, incarnation, promotable),
        Records.inSyncIncarnation(record, nodeId) == incarnation);
  }

  /** Whether a fence has been carried out in full, which cannot be taken back within the epoch. */
  private boolean isFenced() {
    return isMember()
        && fencedEpoch == record.getEpoch()
        && dutyAssumed
        && (primacy == null || primacy.tryToYield());
  }

  private @Nullable InSyncChange change() {
    return primacy == null ? null : primacy.change();
  }

  private NodeStatus.Role role(NodeHost.Condition condition) {
    if (!dutyAssumed) {
      return NodeStatus.Role.WAITING;
    }
    return switch (duty) {
      case Duty.Lead _ -> NodeStatus.Role.PRIMARY;
      case Duty.Follow _ -> NodeStatus.Role.REPLICA;
      case Duty.Wait _, Duty.Drain _ -> NodeStatus.Role.WAITING;
      case Duty.Unmanaged _ ->
          condition.upstream() == null ? NodeStatus.Role.PRIMARY : NodeStatus.Role.REPLICA;
    };
  }

  private LogPosition position(NodeHost.Condition condition) {
    long offset = host.logEnd();
    return LogPosition.newBuilder()
        .setEpoch(offset > 0 || condition.hasKeys() ? logEpoch : 0)
        .setOffset(offset)
        .setHasKeys(condition.hasKeys())
        .build();
  }

  private void report() {
    NodeStatus status = status();
    reportedAt = awake.millis();
    reportedFenced = status.getFenced();
    reportedChange = status.hasChange() ? status.getChange() : null;
    host.report(status);
  }
}
