package dev.redoubt.replication.group;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.AwakeClock;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.Address;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.InSyncChange;
import dev.redoubt.protocol.control.wire.LogPosition;
import dev.redoubt.protocol.control.wire.Member;
import dev.redoubt.protocol.control.wire.NodeState;
import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.protocol.control.wire.Order;
import dev.redoubt.replication.group.Awaited.Reason;
import dev.redoubt.replication.group.FailoverRequest.Verdict;
import java.util.ArrayList;
import java.util.Objects;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's place in its group. Sentinels send it the record and fences; it derives a {@link Duty}
 * from them, and reports its status back.
 */
public final class Membership {
  private static final Logger log = LoggerFactory.getLogger(Membership.class);

  private static final long HEARTBEAT_MILLIS = 100;

  /** A node that lost its folder gives its old group this long to claim it before founding one. */
  private static final long FOUNDING_DELAY_MILLIS = 1_000;

  /** A member that no sentinel has found for this long calls on each other member for as long. */
  private static final long SEEKING_TURN_MILLIS = 3_000;

  private final NodeHost host;
  private final AwakeClock awake;
  private final Affiliation self;
  private final Callers callers;
  private final CommitPolicy policy = new CommitPolicy();
  private final boolean waitsForSentinel;
  private final @Nullable Endpoint replicaOf;

  private Address announced = Address.getDefaultInstance();
  private boolean unlisted;
  private boolean loading;
  private boolean instructed;
  private boolean hasFollowed;
  private long fencedEpoch;
  private long grantedUntil;
  private @Nullable Primacy primacy;
  private @Nullable FailoverRequest failover;
  private Duty duty;
  private boolean dutyAssumed = true;
  private long reportedAt;
  private boolean reportedFenced;
  private @Nullable InSyncChange reportedChange;

  /**
   * Makes the membership of a node that has just started. The node takes on {@link #duty} before it
   * serves anyone.
   *
   * @param managed whether, while in no group, to wait instead of acting as a primary
   * @param replicaOf the primary that the node's configuration names
   */
  public Membership(
      NodeHost host,
      Optional<NodeState> stored,
      boolean managed,
      @Nullable Endpoint replicaOf,
      RandomGenerator random) {
    this.host = host;
    this.replicaOf = replicaOf;
    // A replica with no group must follow replicaof, or sentinels would never find it.
    waitsForSentinel = managed && replicaOf == null;
    awake = new AwakeClock(host.nowNanos());
    self = new Affiliation(host, stored, random);
    callers = new Callers(awake);
    // The run before this one may have granted a lease.
    grantedUntil = host.nowNanos() + MILLISECONDS.toNanos(host.leaseMillis());
    duty = dutyNow();
  }

  public synchronized Duty duty() {
    return duty;
  }

  /** Returns the newest record of this node's group, or {@link Records#NONE}. */
  public synchronized GroupRecord record() {
    return self.record();
  }

  public synchronized Awaited awaited() {
    if (loading) {
      return Awaited.of(Reason.LOADING);
    }
    return switch (duty) {
      case Duty.Wait _, Duty.Seek _ -> Awaited.of(Reason.ROLE);
      case Duty.Drain _ -> Awaited.of(Reason.HANDOVER);
      default -> primacy == null ? Awaited.of(Reason.NOTHING) : primacy.awaited();
    };
  }

  /** Returns how many of a primary's replicas count toward {@link #setMinReplicas}. */
  public synchronized int goodReplicas() {
    return primacy == null ? 0 : primacy.goodReplicas();
  }

  /**
   * Keeps silent replicas in the in-sync set rather than let it shrink below this many. It may
   * still be smaller after a restart or a failover, so the node refuses writes while it awaits
   * {@link Reason#MIN_REPLICAS}.
   */
  public synchronized void setMinReplicas(int count) {
    policy.minReplicas = count;
  }

  /** Whether, as the primary, to wait for no replica. It counts once the sentinels have agreed. */
  public synchronized void setAsynchronous(boolean asynchronous) {
    policy.asynchronous = asynchronous;
  }

  /** Sets what sentinels tell clients. An empty host, or port 0, leaves that part as it is. */
  public synchronized void announce(String hostName, int port) {
    announced = Address.newBuilder().setHost(hostName).setPort(port).build();
  }

  /** Whether sentinels leave this node out when clients ask for the replicas. */
  public synchronized void setUnlisted(boolean unlisted) {
    this.unlisted = unlisted;
  }

  /** The node has begun to read its data from disk. It has no position and takes no role. */
  public synchronized void beginLoading() {
    loading = true;
  }

  /** The data is loaded, and {@link NodeHost#condition} and {@link NodeHost#logEnd} reflect it. */
  public synchronized void finishLoading(LoadedLog loaded) {
    loading = false;
    self.noteLoaded(loaded);
  }

  /**
   * Asks the sentinels for a planned failover.
   *
   * @param target null to leave the choice to them
   */
  public synchronized Verdict requestFailover(@Nullable Endpoint target) {
    if (isFailingOver()) {
      return Verdict.ALREADY_UNDER_WAY;
    }
    if (primacy == null) {
      return Verdict.NOT_PRIMARY;
    }
    if (!callers.isGoverned()) {
      return Verdict.NO_MAJORITY;
    }
    failover = FailoverRequest.of(self.record(), target, awake.millis());
    report();
    return failover == null ? Verdict.NO_IN_SYNC_REPLICA : Verdict.BEGUN;
  }

  /** Whether this primary has asked to hand over, or is doing so. */
  public synchronized boolean isFailingOver() {
    return failover != null || duty instanceof Duty.Drain;
  }

  /** Withdraws the request. A handover that the sentinels have begun goes on. */
  public synchronized void abortFailover() {
    failover = null;
    report();
  }

  /**
   * Leaves the group for good, and becomes {@link Duty.Unmanaged}, even after a restart. The group
   * takes the node back only if it is told to replicate a member.
   *
   * @return false for a primary whose sentinels are in touch, which should hand over first
   */
  public synchronized boolean detach() {
    if (primacy != null && callers.isGoverned()) {
      return false;
    }
    if (self.isMember()) {
      String name = self.record().getName();
      self.leave();
      log.warn("Left the group {}", name);
      endPrimacy();
      callers.forgetLeadership();
      fencedEpoch = 0;
      reconsiderDuty();
      report();
    }
    return true;
  }

  public synchronized boolean isDetached() {
    return !self.leftGroupId().isEmpty();
  }

  /** To be called every {@link AwakeClock#TICK_MILLIS}. */
  public synchronized void tick() {
    awake.advanceTo(host.nowNanos());
    callers.forgetOld();
    if (primacy != null && isFeeding()) {
      primacy.tick(callers.isGoverned(), duty instanceof Duty.Drain);
    }
    reconsiderDuty();
    if (awake.since(reportedAt) + AwakeClock.TICK_MILLIS / 2 >= HEARTBEAT_MILLIS
        || isFenced() != reportedFenced
        || !Objects.equals(change(), reportedChange)) {
      report();
    }
  }

  public synchronized void obey(Order order) {
    GroupRecord before = self.record();
    GroupRecord shown = order.getRecord();
    if (!self.isMember()) {
      considerJoining(order);
    }
    if (self.heeds(shown)) {
      heed(order);
    }
    if (self.isMember() && shown.getGroupId().equals(self.record().getGroupId())) {
      callers.sawSentinel(order.getSender());
      self.promise(order.getClaim());
      if (!self.heeds(self.record())) {
        // No replica may be proposed now: the new sentinels would not know to ask it.
        callers.forgetLeadership();
      }
    }
    reconsiderDuty();
    if (!Records.isSameVersion(self.record(), before)
        || isFenced() != reportedFenced
        || order.getClaim() != 0) {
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
      self.noteLeading();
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
    if (primacy != null && isFeeding() && isCurrent(identity)) {
      return primacy.admit(identity, fullSync);
    }
    if (!self.isMember() || identity.groupId().equals(self.record().getGroupId())) {
      callers.refused(address);
    }
    return null;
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
    hasFollowed = true;
    self.noteFollowing(link.epoch());
    grantedUntil =
        Math.max(grantedUntil, host.nowNanos() + MILLISECONDS.toNanos(probe.leaseMillis()));
    return true;
  }

  public synchronized NodeStatus status() {
    NodeHost.Condition condition = host.condition();
    var status =
        NodeStatus.newBuilder()
            .setRole(role(condition))
            .setFenced(isFenced())
            .setLoading(loading)
            .setPosition(position(condition))
            .setPriority(condition.priority())
            .setStalledMillis(condition.stalledMillis())
            .setUpstreamLinked(condition.upstreamLinked())
            .setAnnounced(announced)
            .setUnlisted(unlisted);
    if (condition.upstream() != null) {
      status.setUpstream(Records.address(condition.upstream()));
    }
    condition.replicas().forEach(replica -> status.addReplicas(Records.address(replica)));
    self.describe(status);
    callers.describe(status);
    if (failover != null) {
      status.setDemand(failover.demand());
    }
    InSyncChange change = change();
    return (change == null ? status : status.setChange(change)).build();
  }

  private boolean isFeeding() {
    return dutyAssumed || duty instanceof Duty.Drain;
  }

  private boolean isCurrent(LinkIdentity link) {
    GroupRecord record = self.record();
    return link.groupId().equals(record.getGroupId()) && link.epoch() == record.getEpoch();
  }

  private void considerJoining(Order order) {
    GroupRecord shown = order.getRecord();
    if (Records.member(shown, self.nodeId()) != null) {
      join(shown);
    } else if (self.leads(order.getOffer())) {
      callers.sawFounder(order.getSender());
      if (mayFoundGroup(order.getQuorum())) {
        join(order.getOffer());
      }
    } else if (Records.exists(shown) && !shown.getGroupId().equals(self.leftGroupId())) {
      callers.sawGroup(shown, order.getSender());
    }
  }

  /** One host may lose the folders of a node and a sentinel at once, while their group lives on. */
  private boolean mayFoundGroup(int quorum) {
    return awake.millis() >= FOUNDING_DELAY_MILLIS
        && (!waitsForSentinel || callers.founderCount() >= quorum)
        && !loading
        && !callers.expectMember()
        && host.condition().upstream() == null;
  }

  private void join(GroupRecord first) {
    self.join(first);
    log.info("Joined the group {} as node {}", first.getName(), self.nodeId());
    instructed = true;
    adopt(first);
  }

  private void heed(Order order) {
    if (Records.supersedes(order.getRecord(), self.record())) {
      adopt(order.getRecord());
    }
    instructed = true;
    if (order.getLed()) {
      callers.sawLeadership();
    }
    if (order.getFence() && order.getRecord().getEpoch() == self.record().getEpoch()) {
      fencedEpoch = self.record().getEpoch();
    }
  }

  private void adopt(GroupRecord next) {
    self.adopt(next);
    if (!self.leads(next)) {
      endPrimacy();
    } else if (primacy == null) {
      long leaseExpiry = next.getLeasesReleased() ? Probe.NO_LEASE : grantedUntil;
      primacy = new Primacy(host, awake, policy, next, leaseExpiry);
    } else {
      primacy.adopt(next);
      if (dutyAssumed) {
        self.noteLeading();
      }
    }
  }

  private void endPrimacy() {
    if (primacy != null) {
      primacy.end();
      primacy = null;
    }
  }

  private void reconsiderDuty() {
    if (failover != null && failover.isOver(self.record(), awake.millis())) {
      failover = null;
    }
    Duty next = dutyNow();
    if (!next.isSameAs(duty)) {
      duty = next;
      dutyAssumed = false;
      host.assume(next);
    }
  }

  private Duty dutyNow() {
    GroupRecord record = self.record();
    if (!self.isMember()) {
      boolean waits = waitsForSentinel && self.leftGroupId().isEmpty();
      return waits ? new Duty.Wait() : new Duty.Unmanaged();
    }
    boolean fenced = fencedEpoch == record.getEpoch();
    if (primacy != null) {
      return fenced ? new Duty.Drain(primacy.commitPoint()) : new Duty.Lead(primacy.commitPoint());
    }
    if (!instructed || fenced || loading || record.getPrimaryId().equals(self.nodeId())) {
      long turn = loading ? 0 : callers.millisWithoutSentinel() / SEEKING_TURN_MILLIS;
      return turn == 0 ? new Duty.Wait() : seekSentinels(turn);
    }
    return new Duty.Follow(
        Records.endpoint(Records.primary(record).getAddress()),
        identity(record.getEpoch()),
        self.isInSyncIn(record));
  }

  /** Every member that this node remembers may be gone, so it tries {@code replicaof} too. */
  private Duty seekSentinels(long turn) {
    var others = new ArrayList<Endpoint>();
    for (Member member : self.record().getMembersList()) {
      if (!member.getId().equals(self.nodeId())) {
        others.add(Records.endpoint(member.getAddress()));
      }
    }
    if (replicaOf != null && !others.contains(replicaOf)) {
      others.add(replicaOf);
    }
    // No primary accepts epoch 0.
    return others.isEmpty()
        ? new Duty.Wait()
        : new Duty.Seek(others.get((int) ((turn - 1) % others.size())), identity(0));
  }

  private LinkIdentity identity(long epoch) {
    boolean promotable = host.condition().priority() > 0;
    return new LinkIdentity(
        self.record().getGroupId(), epoch, self.nodeId(), self.incarnation(), promotable);
  }

  /** Whether a fence has been carried out in full, which cannot be taken back within the epoch. */
  private boolean isFenced() {
    return self.isMember()
        && fencedEpoch == self.record().getEpoch()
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
      case Duty.Wait _, Duty.Seek _, Duty.Drain _ -> NodeStatus.Role.WAITING;
      case Duty.Unmanaged _ ->
          condition.upstream() == null ? NodeStatus.Role.PRIMARY : NodeStatus.Role.REPLICA;
    };
  }

  private LogPosition position(NodeHost.Condition condition) {
    long offset = host.logEnd();
    return LogPosition.newBuilder()
        .setEpoch(offset > 0 || condition.hasKeys() || hasFollowed ? self.logEpoch() : 0)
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
