package dev.redoubt.sentinel.group;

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
import dev.redoubt.protocol.control.wire.RaftPacket;
import dev.redoubt.protocol.control.wire.RaftState;
import dev.redoubt.protocol.control.wire.SentinelState;
import dev.redoubt.protocol.control.wire.Watcher;
import dev.redoubt.sentinel.config.GroupConfig;
import dev.redoubt.sentinel.raft.Consensus;
import dev.redoubt.sentinel.raft.MicroRaftConsensus;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One sentinel's watch over one group. Each event updates what is known, and then everything that
 * follows from it is worked out again: an opinion for the other sentinels, a change if this one
 * leads them, an order for each node, and events for clients.
 */
public final class GroupMonitor {
  private static final long OPINION_REPEAT_MILLIS = 250;

  /** The saved record only speeds up a restart, so clients are not kept waiting for the disk. */
  private static final long RECORD_SAVE_DELAY_MILLIS = 300;

  /** An operator's demand that has come to nothing by now is dropped. */
  private static final long DEMAND_LIFE_MILLIS = 10_000;

  /** The answer to an operator who asks for a failover. */
  public enum Verdict {
    BEGUN,
    ALREADY_UNDER_WAY,
    NO_MAJORITY,
    NO_IN_SYNC_REPLICA
  }

  /** This sentinel's place among the group's sentinels, which it has once it knows the group. */
  private record Seat(Consensus consensus, Leadership leadership) {}

  private final GroupConfig config;
  private final Address ownAddress;
  private final MonitorHost host;
  private final RandomGenerator random;
  private final AwakeClock awake;
  private final Nodes nodes;
  private final Peers peers;
  private final Founding founding;
  private final Announcer announcer;

  private SentinelState stored;
  private GroupRecord record;
  private long adoptedAt;
  private @Nullable Seat seat;
  private GroupView view;
  private Opinion sharedOpinion = Opinion.getDefaultInstance();
  private long sharedAt;
  private Demand demand = Demand.NO_DEMAND;
  private long demandedAt;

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
    this.ownAddress = Records.address(ownAddress);
    this.host = host;
    this.random = random;
    awake = new AwakeClock(host.nowNanos());
    nodes = new Nodes(config, awake);
    peers = new Peers(awake);
    founding = new Founding(config.name(), random);
    announcer = new Announcer(config, host);
    view = GroupView.searching(config);
    this.stored = stored.orElseGet(this::newIdentity);
    record = this.stored.getRecord();
  }

  public String sentinelId() {
    return stored.getSentinelId();
  }

  public GroupView view() {
    return view;
  }

  /** To be called at once, and then every {@link AwakeClock#TICK_MILLIS}. */
  public void tick() {
    awake.advanceTo(host.nowNanos());
    if (demand != Demand.NO_DEMAND && awake.since(demandedAt) > DEMAND_LIFE_MILLIS) {
      demand = Demand.NO_DEMAND;
    }
    Set<Endpoint> watched = nodes.updateWatchList(record);
    if (Records.exists(record)) {
      peers.update(record, nodes.answers().values());
    }
    host.keepInTouch(watched, otherSentinels());
    step();
    if (record.getVersion() != stored.getRecord().getVersion()
        && awake.since(adoptedAt) >= RECORD_SAVE_DELAY_MILLIS) {
      persist(stored.getRaft());
    }
  }

  public void nodeReported(Endpoint address, NodeStatus status) {
    if (nodes.heard(address, status)) {
      if (Records.exists(record)
          ? Records.supersedes(status.getRecord(), record)
          : founding.recognises(address, status)) {
        adopt(status.getRecord());
      }
      step();
    }
  }

  /** Nothing listens at a node's address. */
  public void nodeRefused(Endpoint address) {
    nodes.refused(address);
    step();
  }

  public void peerSaid(PeerMessage message) {
    if (seat == null || !message.getGroupId().equals(record.getGroupId())) {
      return;
    }
    if (message.hasRaft()) {
      seat.consensus().receive(message.getSenderId(), message.getRaft());
    } else {
      peers.heard(message.getSenderId(), message.getOpinion());
    }
    step();
  }

  /** Asks the Raft leader, whichever sentinel that is, to end the current epoch. */
  public Verdict demandFailover(boolean lossAccepted) {
    if (seat == null || !seat.consensus().hasLeader()) {
      return Verdict.NO_MAJORITY;
    }
    if (Succession.heirs(record, nodes).isEmpty() && !(lossAccepted && view.primary().down())) {
      return Verdict.NO_IN_SYNC_REPLICA;
    }
    if (demand != Demand.NO_DEMAND && !lossAccepted) {
      return Verdict.ALREADY_UNDER_WAY;
    }
    demand = lossAccepted ? Demand.FAILOVER_WITH_LOSS : Demand.FAILOVER;
    demandedAt = awake.millis();
    step();
    return Verdict.BEGUN;
  }

  private void step() {
    if (!Records.exists(record)) {
      sendOrders(List.of());
      return;
    }
    Seat current = runConsensus();
    Poll poll = shareOpinion(current.consensus());
    List<Member> toFence = current.leadership().act(record, poll);
    long version = record.getVersion();
    runConsensus();
    if (record.getVersion() != version) {
      step(); // A lone sentinel commits at once, and all the above is out of date.
      return;
    }
    sendOrders(toFence);
    view =
        GroupView.of(
            config, record, nodes, poll, current.consensus().hasLeader(), otherVoters(current));
    announcer.announce(view);
  }

  private Seat runConsensus() {
    if (seat != null) {
      seat.consensus().run();
      if (Records.supersedes(seat.consensus().record(), record)) {
        adopt(seat.consensus().record());
      }
    }
    if (seat == null) {
      var consensus =
          new MicroRaftConsensus(
              sentinelId(), record, stored.getRaft(), new RaftHost(), awake, random);
      seat = new Seat(consensus, new Leadership(consensus, nodes, peers, announcer, awake));
    }
    return seat;
  }

  private void adopt(GroupRecord next) {
    boolean removed = Roster.lists(record, sentinelId()) && !Roster.lists(next, sentinelId());
    if (next.getEpoch() != record.getEpoch()) {
      demand = Demand.NO_DEMAND;
    }
    record = next;
    adoptedAt = awake.millis();
    if (removed) {
      // Raft never takes a member back, so one that was given up for lost joins as another.
      seat = null;
      stored = newIdentity();
    }
    peers.update(record, nodes.answers().values());
  }

  private Poll shareOpinion(Consensus consensus) {
    Opinion.Builder draft =
        Opinion.newBuilder()
            .setEpoch(record.getEpoch())
            .setPrimaryDown(nodes.isPrimaryDown(record))
            .setAppliedVersion(consensus.record().getVersion())
            .setDemand(demand);
    NodeStatus primary = nodes.inSyncStatusOf(Records.primary(record));
    if (primary != null && primary.hasChange()) {
      draft.setChange(primary.getChange());
    }
    Opinion opinion = draft.build();
    peers.heard(sentinelId(), opinion);
    if (!opinion.equals(sharedOpinion) || awake.since(sharedAt) >= OPINION_REPEAT_MILLIS) {
      sharedOpinion = opinion;
      sharedAt = awake.millis();
      PeerMessage message = peerMessage().setOpinion(opinion).build();
      for (String id : peers.ids()) {
        if (!id.equals(sentinelId())) {
          host.tell(id, message);
        }
      }
    }
    return Poll.take(record, peers, consensus.voters(), config.quorum());
  }

  private void sendOrders(List<Member> toFence) {
    Watcher self = Watcher.newBuilder().setId(sentinelId()).setAddress(ownAddress).build();
    nodes
        .answers()
        .forEach(
            (address, status) -> {
              Order.Builder draft = Order.newBuilder().setSender(self).setRecord(record);
              if (!Records.exists(record)) {
                draft.setOffer(founding.offerTo(address, status, self));
              }
              for (Member member : toFence) {
                draft.setFence(draft.getFence() || member.getId().equals(status.getNodeId()));
              }
              Order order = draft.build();
              if (nodes.isOrderDue(address, order)) {
                host.order(address, order);
              }
            });
  }

  private Set<Endpoint> otherSentinels() {
    var addresses = new LinkedHashSet<Endpoint>();
    for (String id : peers.ids()) {
      Address address = peers.addressOf(id);
      if (!id.equals(sentinelId()) && !address.getHost().isEmpty()) {
        addresses.add(Records.endpoint(address));
      }
    }
    return addresses;
  }

  private List<GroupView.Instance> otherVoters(Seat current) {
    var voters = new ArrayList<GroupView.Instance>();
    for (String id : current.consensus().voters()) {
      if (!id.equals(sentinelId()) && !peers.addressOf(id).getHost().isEmpty()) {
        voters.add(peers.describe(id));
      }
    }
    return voters;
  }

  private PeerMessage.Builder peerMessage() {
    return PeerMessage.newBuilder().setGroupId(record.getGroupId()).setSenderId(sentinelId());
  }

  private SentinelState newIdentity() {
    var state = SentinelState.newBuilder().setSentinelId(Records.newId(random)).build();
    host.persist(state);
    return state;
  }

  private void persist(RaftState raft) {
    stored = stored.toBuilder().setRecord(record).setRaft(raft).build();
    host.persist(stored);
  }

  private final class RaftHost implements Consensus.Host {
    @Override
    public void send(String sentinelId, RaftPacket packet) {
      host.tell(sentinelId, peerMessage().setRaft(packet).build());
    }

    @Override
    public void persist(RaftState state) {
      GroupMonitor.this.persist(state);
    }
  }
}
