package dev.redoubt.sentinel.group;

import dev.redoubt.protocol.control.AwakeClock;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.Member;
import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.protocol.control.wire.Watcher;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * How a sentinel founds a new Raft group for nodes whose old one has lost its majority.
 *
 * <p>The old sentinels may only be cut off, and may have promoted someone. So this is the first
 * phase of Paxos, with the nodes as acceptors. The sentinel claims a higher generation; each node
 * durably promises to refuse earlier ones, and shows the newest record that it has. Once every node
 * that the old sentinels could promote has promised, none of them can ever act on what those
 * decide, and the newest record shown is the group's last word.
 */
final class Takeover {
  /** Far longer than an election. */
  private static final long DELAY_MILLIS = 2_000;

  /** While a majority of the voters is in touch, they are most likely only slow. */
  private static final long DELAY_AMONG_VOTERS_MILLIS = 20_000;

  /** Sentinels try in turn, so that they seldom outbid each other. */
  private static final long TURN_MILLIS = 500;

  /** A generation is a count above random bits, which keep rival claims apart. */
  private static final long GENERATION_STEP = 1L << 32;

  private final Nodes nodes;
  private final Peers peers;
  private final Requests requests;
  private final AwakeClock awake;
  private final RandomGenerator random;
  private long claim;
  private long highestPromised;
  private long neededSince;
  private boolean needed;

  Takeover(Nodes nodes, Peers peers, Requests requests, AwakeClock awake, RandomGenerator random) {
    this.nodes = nodes;
    this.peers = peers;
    this.requests = requests;
    this.awake = awake;
    this.random = random;
  }

  /** Returns the generation that nodes are to promise, or 0. */
  long claim() {
    return claim;
  }

  /** Whether no sentinels govern the nodes, or some node refuses those that do. */
  boolean isNeeded() {
    return needed;
  }

  /** Returns the first record of a new generation, once this sentinel may found it. */
  @Nullable GroupRecord advance(GroupRecord record, Watcher self, boolean hasLeader) {
    long promised = record.getGeneration();
    boolean governed = hasLeader;
    for (Member member : record.getMembersList()) {
      NodeStatus status = nodes.statusAnywhere(member);
      if (status != null) {
        promised = Math.max(promised, status.getPromisedGeneration());
        governed |= status.getGoverned();
      }
    }
    boolean refused = promised > record.getGeneration();
    boolean wasNeeded = needed;
    needed = refused || !governed;
    if (!needed || !wasNeeded || (promised > highestPromised && promised > claim)) {
      claim = 0;
      neededSince = awake.millis();
    }
    highestPromised = promised;
    if (claim <= record.getGeneration()) {
      boolean due = needed && isDue(record, self.getId(), refused);
      claim =
          due
              ? (promised / GENERATION_STEP + 1) * GENERATION_STEP
                  + random.nextLong(GENERATION_STEP)
              : 0;
    }
    return claim != 0 && isGranted(record) ? firstRecord(record, self) : null;
  }

  /** Returns what keeps the sentinels from governing, unless that has only just begun. */
  @Nullable Obstacle obstacle(GroupRecord record) {
    if (!needed || awake.since(neededSince) < delayMillis(record)) {
      return null;
    }
    Member absent = firstRequiredNot(record, _ -> true);
    return absent == null || (highestPromised == record.getGeneration() && !areEnough(record))
        ? new Obstacle(Obstacle.Kind.NO_MAJORITY, null)
        : Obstacle.at(absent, Obstacle.Kind.TAKEOVER);
  }

  private boolean isDue(GroupRecord record, String selfId, boolean refused) {
    if (requests.acceptsLoss()) {
      return true;
    }
    long ahead = peers.ids().stream().filter(id -> isHeard(id) && id.compareTo(selfId) < 0).count();
    boolean waited = awake.since(neededSince) >= delayMillis(record) + ahead * TURN_MILLIS;
    return !requests.isLeaving()
        && (refused ? waited : requests.isResetting() || (waited && areEnough(record)))
        && firstRequiredNot(record, _ -> true) == null;
  }

  private long delayMillis(GroupRecord record) {
    long heard = record.getSentinelsList().stream().filter(one -> isHeard(one.getId())).count();
    boolean couldElect =
        heard > record.getSentinelsCount() / 2 && highestPromised <= record.getGeneration();
    return couldElect ? DELAY_AMONG_VOTERS_MILLIS : DELAY_MILLIS;
  }

  /** Safety does not need it, but a minority that is left over should not make itself the whole. */
  private boolean areEnough(GroupRecord record) {
    return peers.ids().stream().filter(this::isHeard).count() > record.getSentinelsCount() / 2;
  }

  private boolean isHeard(String sentinelId) {
    return peers.opinionOf(sentinelId) != null;
  }

  private boolean isGranted(GroupRecord record) {
    if (!requests.acceptsLoss()) {
      return firstRequiredNot(record, status -> status.getPromisedGeneration() == claim) == null;
    }
    boolean any = false;
    for (Member member : record.getMembersList()) {
      NodeStatus status = nodes.statusAnywhere(member);
      if (status != null && status.getMember() && status.getPromisedGeneration() != claim) {
        return false;
      }
      any |= status != null || nodes.answerAt(member.getAddress()) != null;
    }
    return any;
  }

  /**
   * Only the primary can bring a replica into the in-sync set. While it runs and has proposed none,
   * the set is known. Otherwise any member may be in it by now.
   */
  private @Nullable Member firstRequiredNot(GroupRecord record, Predicate<NodeStatus> test) {
    NodeStatus primary = nodes.inSyncStatusOf(Records.primary(record));
    boolean setIsKnown =
        primary != null
            && Records.isSameVersion(primary.getRecord(), record)
            && !primary.hasChange()
            && !primary.getFenced();
    for (Member member : record.getMembersList()) {
      NodeStatus status = nodes.statusAnywhere(member);
      boolean passes = status != null && test.test(status);
      if (!passes && (Records.isInSync(member) || !setIsKnown)) {
        return member;
      }
    }
    return null;
  }

  private GroupRecord firstRecord(GroupRecord record, Watcher self) {
    GroupRecord.Builder first =
        record.toBuilder()
            .setGeneration(claim)
            .setVersion(record.getVersion() + 1)
            .setFoundingVersion(record.getVersion() + 1)
            .setFounderId(self.getId())
            .clearSentinels()
            .addSentinels(self);
    Member primary = Records.primary(record);
    NodeStatus status = nodes.statusAnywhere(primary);
    if (status != null && status.getIncarnation() != primary.getInSyncIncarnation()) {
      // It may have acted on a smaller set that it had not yet saved, so logs must be compared.
      for (int i = 0; i < record.getMembersCount(); i++) {
        if (Records.isInSync(record.getMembers(i))) {
          first.setMembers(
              i, record.getMembers(i).toBuilder().setInSyncIncarnation(Records.UNKNOWN_RUN));
        }
      }
    }
    return first.build();
  }
}
