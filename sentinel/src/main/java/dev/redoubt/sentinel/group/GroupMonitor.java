package dev.redoubt.sentinel.group;

import static java.util.Objects.requireNonNull;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.AwakeClock;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.Address;
import dev.redoubt.protocol.control.wire.Demand;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.Member;
import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.protocol.control.wire.Opinion;
import dev.redoubt.protocol.control.wire.Order;
import dev.redoubt.protocol.control.wire.PeerMessage;
import dev.redoubt.protocol.control.wire.SentinelState;
import dev.redoubt.protocol.control.wire.Watcher;
import dev.redoubt.sentinel.config.GroupConfig;
import dev.redoubt.sentinel.raft.Consensus;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One sentinel's watch over one group. Each event updates what is known. If it is news, everything
 * that follows from it is worked out again: an opinion for the other sentinels, a change if this
 * one leads them, an order for each node, and events for clients.
 */
public final class GroupMonitor {
  private static final Logger log = LoggerFactory.getLogger(GroupMonitor.class);

  /** With no news, everything is worked out again this often. */
  private static final long IDLE_STEP_MILLIS = 125;

  /** The answer to an operator who asks for a failover. */
  public enum Verdict {
    BEGUN,
    ALREADY_UNDER_WAY,
    NO_MAJORITY,
    /** There is none, or the target is not one. */
    NO_IN_SYNC_REPLICA
  }

  private final MonitorHost host;
  private final AwakeClock awake;
  private final Seat seat;
  private final Nodes nodes;
  private final Peers peers;
  private final Requests requests;
  private final Founding founding;
  private final Takeover takeover;
  private final Announcer announcer;

  private GroupConfig config;
  private Watcher self;
  private @Nullable Leadership leadership;
  private GroupView view;
  private long steppedAt = -IDLE_STEP_MILLIS;
  private boolean farewellSaid;

  /**
   * Starts to watch.
   *
   * @param ownAddress this sentinel's client port, with an empty host if nodes are to fill it in
   */
  public GroupMonitor(
      GroupConfig config,
      Endpoint ownAddress,
      Optional<SentinelState> stored,
      MonitorHost host,
      RandomGenerator random) {
    this.config = config;
    this.host = host;
    awake = new AwakeClock(host.nowNanos());
    seat = new Seat(stored, host, awake, random);
    self = Watcher.newBuilder().setId(seat.id()).setAddress(Records.address(ownAddress)).build();
    nodes = new Nodes(config, awake);
    peers = new Peers(awake);
    requests = new Requests(awake);
    founding = new Founding(config.name(), random);
    takeover = new Takeover(nodes, peers, requests, awake, random);
    announcer = new Announcer(config, host);
    view = GroupView.searching(config);
  }

  public String sentinelId() {
    return seat.id();
  }

  /** Returns where clients are told to find this sentinel, once the group lists it. */
  public @Nullable Endpoint listedAddress() {
    Watcher listed = Electorate.listing(seat.record(), seat.id());
    return listed == null ? null : Records.clientEndpoint(listed);
  }

  /** Returns the group as of the last news, or a moment ago. */
  public GroupView view() {
    return view;
  }

  /** Takes a new quorum, down-after or entry at once. The name must be the same. */
  public void reconfigure(GroupConfig next) {
    config = next;
    nodes.reconfigure(next);
    step();
  }

  /**
   * Sets the address that clients are told for this sentinel. Other sentinels try both that and its
   * own. An empty host, or port 0, leaves that part as it is.
   */
  public void announce(String hostName, int port) {
    self =
        self.toBuilder().setAnnounced(Address.newBuilder().setHost(hostName).setPort(port)).build();
  }

  /** To be called at once, and then every {@link AwakeClock#TICK_MILLIS}. */
  public void tick() {
    awake.advanceTo(host.nowNanos());
    boolean news = runConsensus();
    news |= nodes.noteSilences();
    if (news || awake.since(steppedAt) + AwakeClock.TICK_MILLIS / 2 >= IDLE_STEP_MILLIS) {
      step();
    }
    seat.saveIfDue();
  }

  public void nodeReported(Endpoint address, NodeStatus status) {
    if (nodes.heard(address, status)) {
      if (Records.exists(seat.record())
          ? Records.supersedes(status.getRecord(), seat.record())
          : founding.recognises(address, status)) {
        adopt(status.getRecord());
      }
      step();
    }
  }

  /** Nothing listens at a node's address. */
  public void nodeRefused(Endpoint address) {
    if (nodes.refused(address)) {
      step();
    }
  }

  public void peerSaid(PeerMessage message) {
    if (!seat.concerns(message)) {
      return;
    }
    if (message.hasRaft()) {
      seat.consensus().receive(message.getSenderId(), message.getRaft());
    }
    if (message.hasRaft()
        ? runConsensus()
        : peers.heard(message.getSenderId(), message.getOpinion())) {
      step();
    }
  }

  /**
   * Asks the Raft leader, whichever sentinel that is, to end the current epoch.
   *
   * @param lossAccepted whether to get past the view's obstacle at any cost: by taking over from a
   *     lost majority with the nodes that answer, and by promoting a node that was not in sync
   * @param target the replica to promote, or null for the best
   */
  public Verdict demandFailover(boolean lossAccepted, @Nullable Endpoint target) {
    Verdict verdict = judgeFailover(lossAccepted, target);
    if (verdict == Verdict.BEGUN) {
      requests.demand(requireNonNull(demandFor(lossAccepted, target)));
      step();
    }
    return verdict;
  }

  /** Returns what {@link #demandFailover} would answer, and asks for nothing. */
  public Verdict judgeFailover(boolean lossAccepted, @Nullable Endpoint target) {
    GroupRecord record = seat.record();
    boolean forcesTakeover = lossAccepted && takeover.isNeeded();
    if (!Records.exists(record) || !(seat.consensus().hasLeader() || forcesTakeover)) {
      return Verdict.NO_MAJORITY;
    }
    Demand demand = demandFor(lossAccepted, target);
    if (demand == null
        || !(forcesTakeover
            || Succession.heirs(record, nodes).stream().anyMatch(heir -> heir.suits(demand))
            || (lossAccepted && loss(target) != null))) {
      return Verdict.NO_IN_SYNC_REPLICA;
    }
    return requests.demand() != null && !lossAccepted ? Verdict.ALREADY_UNDER_WAY : Verdict.BEGUN;
  }

  /**
   * Returns what a failover with accepted loss would lose, or null if the primary or an in-sync
   * replica answers, or no node could be promoted.
   *
   * @param target the node to promote, or null for the one with the longest log
   */
  public @Nullable Loss loss(@Nullable Endpoint target) {
    Demand demand = demandFor(true, target);
    return demand != null && needsRecovery()
        ? new Recovery(seat.record(), nodes).loss(demand)
        : null;
  }

  /**
   * Has the group forget the replicas and sentinels that are away; those that return join again. If
   * a majority of sentinels is away, this one takes over, provided that it can do so without loss.
   */
  public void reset() {
    requests.reset();
    step();
  }

  /** Begins to give up this sentinel's vote. Keep it running until it {@link #hasLeft}. */
  public void leave() {
    requests.leave();
    step();
  }

  /**
   * Whether the monitor may now be closed and its state deleted. That is within a few seconds of
   * {@link #leave}, even if the others could not be told.
   */
  public boolean hasLeft() {
    if (!requests.isLeaving() || farewellSaid || requests.hasGivenUpFarewell()) {
      return requests.isLeaving();
    }
    GroupRecord record = seat.record();
    return Electorate.listing(record, seat.id()) == null || record.getSentinelsCount() == 1;
  }

  private void step() {
    steppedAt = awake.millis();
    Set<Endpoint> watched = nodes.updateWatchList(seat.record());
    if (!Records.exists(seat.record())) {
      host.keepInTouch(watched, Set.of());
      view = GroupView.searching(config);
      sendOrders(List.of(), false);
      return;
    }
    runConsensus();
    peers.update(seat.record(), nodes.answers().values(), self);
    host.keepInTouch(watched, peers.addressesBesides(seat.id()));
    GroupRecord record = seat.record();
    Consensus consensus = seat.consensus();
    Poll poll = shareOpinion(consensus);
    List<Member> toFence = leadership().act(record, poll);
    GroupRecord founded = takeover.advance(record, self, consensus.hasLeader());
    if (founded != null) {
      log.warn("Taking {} over from sentinels that have lost their majority", config.name());
      adopt(founded);
    }
    runConsensus();
    if (!Records.isSameVersion(seat.record(), record)) {
      step(); // A lone sentinel commits at once, and all the above is out of date.
      return;
    }
    sendOrders(toFence, consensus.hasLeader());
    List<GroupView.Instance> voters = peers.describe(consensus.voters(), seat.id());
    view = GroupView.of(config, record, nodes, poll, consensus.hasLeader(), voters, obstacle());
    announcer.announce(view);
  }

  /** Returns whether that brought news. */
  private boolean runConsensus() {
    if (!Records.exists(seat.record())) {
      return false;
    }
    Consensus consensus = seat.consensus();
    boolean news = consensus.run();
    if (Records.supersedes(consensus.record(), seat.record())) {
      adopt(consensus.record());
    } else if (consensus.isExpelled()) {
      giveUpSeat();
    }
    return news;
  }

  private void adopt(GroupRecord next) {
    GroupRecord before = seat.record();
    seat.adopt(next);
    if (next.getGeneration() != before.getGeneration()) {
      leadership = null;
      peers.forgetOpinions();
      if (!nodes.isPrimaryDown(next)) {
        requests.dropDemand();
      }
    } else if (Electorate.listing(before, seat.id()) != null
        && Electorate.listing(next, seat.id()) == null) {
      giveUpSeat();
    }
    if (next.getEpoch() != before.getEpoch()) {
      requests.dropDemand();
    }
  }

  private void giveUpSeat() {
    farewellSaid = requests.isLeaving();
    if (!farewellSaid) {
      seat.changeIdentity();
      self = self.toBuilder().setId(seat.id()).build();
      leadership = null;
      // The others address a stream by the id that it was opened with.
      host.keepInTouch(nodes.updateWatchList(seat.record()), Set.of());
    }
  }

  private Leadership leadership() {
    if (leadership == null) {
      leadership = new Leadership(seat.id(), seat.consensus(), nodes, peers, announcer, awake);
    }
    return leadership;
  }

  private Poll shareOpinion(Consensus consensus) {
    GroupRecord record = seat.record();
    Opinion.Builder draft =
        Opinion.newBuilder()
            .setEpoch(record.getEpoch())
            .setPrimaryDown(nodes.isPrimaryDown(record))
            .setAppliedVersion(consensus.record().getVersion());
    NodeStatus primary = nodes.inSyncStatusOf(Records.primary(record));
    if (primary != null && Records.isSameVersion(primary.getRecord(), record)) {
      if (primary.hasChange()) {
        draft.setChange(primary.getChange());
      }
      if (primary.hasDemand()) {
        draft.setDemand(primary.getDemand());
      }
    }
    requests.describe(draft);
    Opinion opinion = draft.build();
    peers.heard(seat.id(), opinion);
    seat.share(opinion, peers.ids());
    return Poll.take(record, peers, consensus.voters(), config.quorum());
  }

  private void sendOrders(List<Member> toFence, boolean led) {
    Order common =
        Order.newBuilder()
            .setSender(self)
            .setRecord(seat.record())
            .setLed(led)
            .setClaim(takeover.claim())
            .build();
    nodes
        .answers()
        .forEach(
            (address, status) -> {
              Order order = common;
              if (!Records.exists(seat.record())) {
                GroupRecord offer = founding.offerTo(address, status, self);
                order = common.toBuilder().setOffer(offer).setQuorum(config.quorum()).build();
              }
              for (Member member : toFence) {
                if (member.getId().equals(status.getNodeId())) {
                  order = common.toBuilder().setFence(true).build();
                }
              }
              if (nodes.isOrderDue(address, order)) {
                host.order(address, order);
              }
            });
  }

  private @Nullable Obstacle obstacle() {
    Obstacle ungoverned = takeover.obstacle(seat.record());
    if (ungoverned != null || !nodes.isPrimaryDown(seat.record())) {
      return ungoverned;
    }
    if (needsRecovery()
        && new Recovery(seat.record(), nodes).next(null) instanceof Succession.Step.Stuck stuck) {
      return stuck.obstacle();
    }
    Consensus consensus = seat.consensus();
    boolean tooFew = consensus.hasLeader() && peers.inTouch(consensus.voters()) < config.quorum();
    return tooFew ? new Obstacle(Obstacle.Kind.NO_QUORUM, null) : null;
  }

  private boolean needsRecovery() {
    GroupRecord record = seat.record();
    return Records.exists(record)
        && nodes.isPrimaryDown(record)
        && Succession.heirs(record, nodes).isEmpty();
  }

  /** Returns null if the target is no member. */
  private @Nullable Demand demandFor(boolean lossAccepted, @Nullable Endpoint target) {
    Demand.Builder demand = Demand.newBuilder().setLossAccepted(lossAccepted);
    if (target == null) {
      return demand.build();
    }
    Member member = Records.memberAt(seat.record(), target);
    return member == null ? null : demand.setTargetId(member.getId()).build();
  }
}
