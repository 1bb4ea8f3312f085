package dev.redoubt.sentinel.raft;

import dev.redoubt.protocol.control.AwakeClock;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.RaftEntry;
import dev.redoubt.protocol.control.wire.RaftMembershipChange;
import dev.redoubt.protocol.control.wire.RaftPacket;
import dev.redoubt.protocol.control.wire.RaftState;
import io.microraft.MembershipChangeMode;
import io.microraft.RaftConfig;
import io.microraft.RaftEndpoint;
import io.microraft.RaftNode;
import io.microraft.RaftNodeStatus;
import io.microraft.model.message.RaftMessage;
import io.microraft.report.RaftGroupMembers;
import io.microraft.transport.Transport;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** {@link Consensus} by MicroRaft. */
public final class MicroRaftConsensus implements Consensus {
  /**
   * In {@link FastTime}. At the usual {@link Pace}, heartbeats are 50 to 75 ms apart and a silent
   * leader is replaced after 300 ms, so a host that takes both the leader and the primary with it
   * costs no extra time.
   */
  private static final RaftConfig CONFIG =
      RaftConfig.newBuilder()
          .setLeaderHeartbeatPeriodSecs(1)
          .setLeaderHeartbeatTimeoutSecs(6)
          .setLeaderElectionTimeoutMillis(2_000)
          .setCommitCountToTakeSnapshot(32)
          .setMaxPendingLogEntryCount(256)
          .setTransferSnapshotsFromFollowersEnabled(false)
          .setRaftNodeReportPublishPeriodSecs(3_600)
          .build();

  /**
   * Half of an even number of voters keeps a MicroRaft leader in office, but cannot commit a change
   * of members, which then blocks all others. A leader that is stuck for this long falls silent, so
   * that it is deposed and everyone sees that there is no majority.
   */
  private static final long LONGEST_CHANGE_MILLIS = 2_000;

  private final RecordRegister register = new RecordRegister();
  private final String groupId;
  private final Peer self;
  private final AwakeClock awake;
  private final Pace pace;
  private final FastTime time;
  private final WholeStateStore store;
  private final RaftNode node;
  private @Nullable RaftGroupMembers members;
  private long unhinderedAt;
  private List<String> voters = List.of();
  private List<String> learners = List.of();
  private Future<?> change = CompletableFuture.completedFuture(null);

  /**
   * Starts from the stored state, or else as the group's founder or a learner.
   *
   * @param record any version of the group's record
   */
  public MicroRaftConsensus(
      String sentinelId,
      GroupRecord record,
      RaftState stored,
      Host host,
      AwakeClock awake,
      RandomGenerator random) {
    groupId = record.getGroupId();
    self = new Peer(sentinelId);
    this.awake = awake;
    pace = new Pace(awake);
    time = new FastTime(awake, random);
    store = new WholeStateStore(stored, host::persist);
    RaftNode.RaftNodeBuilder builder =
        RaftNode.newBuilder()
            .setGroupId(groupId)
            .setConfig(CONFIG)
            .setExecutor(time)
            .setClock(time.withZone(ZoneOffset.UTC))
            .setRandom(new Random(random.nextLong()))
            .setTransport(transportOver(host))
            .setStateMachine(register)
            .setStore(store);
    if (stored.hasInitialMembers()) {
      builder.setRestoredState(store.restore(self));
    } else {
      builder.setLocalEndpoint(self);
      builder.setInitialGroupMembers(Peer.of(List.of(record.getFounderId())));
    }
    node = builder.build();
    Future<?> started = node.start();
    run();
    if (started.state() != Future.State.SUCCESS) {
      throw new IllegalStateException("Raft did not start", started.exceptionNow());
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Each is replaced whenever it changes.
  public boolean run() {
    GroupRecord record = register.record();
    RaftEndpoint leader = node.getTerm().getLeaderEndpoint();
    pace.update(Peer.idOf(self), leader == null ? null : Peer.idOf(leader), voters);
    time.follow(pace);
    boolean busy = isBusy();
    boolean regrouping =
        node.getEffectiveMembers().getLogIndex() != node.getCommittedMembers().getLogIndex();
    if (!isLeader() || !(busy || regrouping)) {
      unhinderedAt = awake.millis();
    }
    if (!time.runDueTasks()) {
      return false;
    }
    boolean regrouped = node.getCommittedMembers() != members;
    if (regrouped) {
      noteMembers();
    }
    if (regrouped || record != register.record()) {
      unhinderedAt = awake.millis();
      return true;
    }
    return !Objects.equals(leader, node.getTerm().getLeaderEndpoint()) || busy != isBusy();
  }

  @Override
  public void receive(String senderId, RaftPacket packet) {
    RaftMessage message = PacketCodec.decode(groupId, new Peer(senderId), untilOwnRemoval(packet));
    if (message != null) {
      pace.hear(senderId, packet.getSlowdown());
      node.handle(message);
    }
  }

  @Override
  public GroupRecord record() {
    return register.record();
  }

  @Override
  public boolean hasLeader() {
    return node.getTerm().getLeaderEndpoint() != null && !isExpelled();
  }

  @Override
  public boolean isLeader() {
    return self.equals(node.getTerm().getLeaderEndpoint()) && !isExpelled();
  }

  @Override
  public boolean isExpelled() {
    return node.getStatus() == RaftNodeStatus.TERMINATED;
  }

  @Override
  public boolean isBusy() {
    return !change.isDone();
  }

  @Override
  public void compareAndSet(GroupRecord next) {
    change = node.replicate(next);
  }

  @Override
  public List<String> voters() {
    return voters;
  }

  @Override
  public List<String> learners() {
    return learners;
  }

  @Override
  public void addLearner(String sentinelId) {
    if (learners().size() < RaftGroupMembers.MAX_LEARNER_COUNT) {
      changeMembers(sentinelId, MembershipChangeMode.ADD_LEARNER);
    }
  }

  @Override
  public void makeVoter(String sentinelId) {
    changeMembers(sentinelId, MembershipChangeMode.ADD_OR_PROMOTE_TO_FOLLOWER);
  }

  @Override
  public void remove(String sentinelId) {
    changeMembers(sentinelId, MembershipChangeMode.REMOVE_MEMBER);
  }

  /**
   * A sentinel that missed its removal may be added again, and is then sent both changes. MicroRaft
   * ends at the first and throws at the second, also when it starts from such a log.
   */
  private RaftPacket untilOwnRemoval(RaftPacket packet) {
    List<RaftEntry> entries = packet.getEntriesList();
    boolean removed = store.entriesUntil(packet.getLogIndex()).anyMatch(this::removesSelf);
    int kept = 0;
    while (!removed && kept < entries.size()) {
      removed = removesSelf(entries.get(kept++));
    }
    return packet.toBuilder().clearEntries().addAllEntries(entries.subList(0, kept)).build();
  }

  private boolean removesSelf(RaftEntry entry) {
    RaftMembershipChange membership = entry.getMembership();
    return membership.getMode() == RaftMembershipChange.Mode.REMOVE_MEMBER
        && membership.getMember().equals(self.id());
  }

  private void noteMembers() {
    members = node.getCommittedMembers();
    voters = List.copyOf(Peer.idsOf(members.getVotingMembers()));
    List<String> others = Peer.idsOf(members.getMembers());
    others.removeAll(voters);
    learners = List.copyOf(others);
  }

  private void changeMembers(String sentinelId, MembershipChangeMode mode) {
    long expectedIndex = node.getCommittedMembers().getLogIndex();
    change = node.changeMembership(new Peer(sentinelId), mode, expectedIndex);
  }

  private Transport transportOver(Host host) {
    return new Transport() {
      @Override
      public void send(RaftEndpoint target, RaftMessage message) {
        if (awake.since(unhinderedAt) <= LONGEST_CHANGE_MILLIS * pace.slowdown()) {
          RaftPacket.Builder packet = PacketCodec.encode(message).toBuilder();
          host.send(Peer.idOf(target), packet.setSlowdown(pace.slowdown()).build());
        }
      }

      @Override
      public boolean isReachable(RaftEndpoint peer) {
        return true;
      }
    };
  }
}
