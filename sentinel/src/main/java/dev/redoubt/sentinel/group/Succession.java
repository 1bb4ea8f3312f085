package dev.redoubt.sentinel.group;

import dev.redoubt.protocol.control.AwakeClock;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.Demand;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.Member;
import dev.redoubt.protocol.control.wire.NodeStatus;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides when an epoch ends, and who leads the next.
 *
 * <p>Every in-sync replica holds every committed write, so any of them could take over. Fencing
 * them first makes their offsets final; their logs are all prefixes of the old primary's, so the
 * others can then resume from the longest and stay in sync. The decision is made afresh from what
 * the nodes report, so a new Raft leader finishes whatever the last one began.
 */
final class Succession {
  /** How long a promotion waits for further replicas once it could go ahead without them. */
  private static final long PATIENCE_MILLIS = 250;

  /** How long an asynchronous primary pauses for its successor to catch up. */
  private static final long CATCH_UP_MILLIS = 2_000;

  /** What to do next. */
  sealed interface Step {
    record Stay() implements Step {}

    record Fence(List<Member> members) implements Step {}

    record Commit(GroupRecord next) implements Step {}

    /** The primary is gone, and to go on could lose data. */
    record Stuck(Obstacle obstacle) implements Step {}
  }

  /** A node that could take over. */
  record Heir(Member member, NodeStatus status) {
    boolean suits(@Nullable Demand demand) {
      return demand == null
          || demand.getTargetId().isEmpty()
          || demand.getTargetId().equals(member.getId());
    }
  }

  private final Nodes nodes;
  private final AwakeClock awake;
  private long patienceEpoch;
  private long patientSince;

  Succession(Nodes nodes, AwakeClock awake) {
    this.nodes = nodes;
    this.awake = awake;
  }

  Step next(GroupRecord record, Poll poll) {
    Demand demand = poll.demand();
    Member primary = Records.primary(record);
    NodeStatus leading = nodes.inSyncStatusOf(primary);
    List<Heir> heirs = heirs(record, nodes);
    if (leading != null && isFenced(leading, record)) {
      return handOver(record, leading, heirs, demand);
    }
    if (poll.agreedDown() || (demand != null && nodes.isPrimaryDown(record))) {
      if (!heirs.isEmpty()) {
        return promoteOneOf(heirs, record, demand);
      }
      if (leading == null) {
        return new Recovery(record, nodes).next(demand);
      }
    }
    for (Member member : record.getMembersList()) {
      if (isFenced(nodes.statusOf(member), record)) {
        return new Step.Commit(sameAgain(record));
      }
    }
    return demand != null && heirs.stream().anyMatch(heir -> heir.suits(demand))
        ? new Step.Fence(List.of(primary))
        : new Step.Stay();
  }

  /** Returns the in-sync replicas, or in an asynchronous group all that have some of its data. */
  static List<Heir> heirs(GroupRecord record, Nodes nodes) {
    var heirs = new ArrayList<Heir>();
    for (Member member : record.getMembersList()) {
      NodeStatus status = nodes.statusOf(member);
      if (status == null || status.getPriority() == 0) {
        continue;
      }
      boolean inSync = status.getIncarnation() == member.getInSyncIncarnation();
      if (inSync
          ? !member.getId().equals(record.getPrimaryId())
          : record.getAsynchronous()
              && !status.getLoading()
              && status.getPosition().getEpoch() > 0) {
        heirs.add(new Heir(member, status));
      }
    }
    return heirs;
  }

  static boolean isFenced(@Nullable NodeStatus status, GroupRecord record) {
    return status != null
        && status.getFenced()
        && status.getRecord().getEpoch() == record.getEpoch()
        && status.getRecord().getGeneration() == record.getGeneration();
  }

  /** Returns the next epoch, with the node at a member's address as the only one in sync. */
  static GroupRecord promoteAlone(GroupRecord record, Member member, NodeStatus node) {
    Member promoted =
        member.toBuilder()
            .setId(node.getNodeId())
            .setInSyncIncarnation(node.getIncarnation())
            .build();
    return nextEpoch(record, node.getNodeId(), List.of())
        .setMembers(record.getMembersList().indexOf(member), promoted)
        .build();
  }

  /** Returns the first record of the next epoch, with only the given members still in sync. */
  private static GroupRecord.Builder nextEpoch(
      GroupRecord record, String primaryId, List<Member> inSync) {
    GroupRecord.Builder next =
        record.toBuilder()
            .setVersion(record.getVersion() + 1)
            .setEpoch(record.getEpoch() + 1)
            .setPrimaryId(primaryId)
            .setLeasesReleased(false)
            .clearMembers();
    for (Member member : record.getMembersList()) {
      next.addMembers(
          inSync.contains(member) ? member : member.toBuilder().clearInSyncIncarnation().build());
    }
    return next;
  }

  private Step promoteOneOf(List<Heir> heirs, GroupRecord record, @Nullable Demand demand) {
    var fenced = new ArrayList<Heir>();
    for (Heir heir : heirs) {
      if (isFenced(heir.status(), record)) {
        fenced.add(heir);
      }
    }
    if (fenced.isEmpty() || (fenced.size() < heirs.size() && isPatient(record, PATIENCE_MILLIS))) {
      return new Step.Fence(members(heirs));
    }
    Heir best = best(fenced, true, demand);
    if (record.getAsynchronous()) {
      return new Step.Commit(promoteAlone(record, best.member(), best.status()));
    }
    // A chosen target may be behind others, whose extra writes were never committed.
    var prefixes = new ArrayList<Heir>();
    for (Heir heir : fenced) {
      if (offset(heir.status()) <= offset(best.status())) {
        prefixes.add(heir);
      }
    }
    return new Step.Commit(nextEpoch(record, best.member().getId(), members(prefixes)).build());
  }

  /**
   * The primary has drained its log, so all in-sync members hold the same, whatever they last said.
   */
  private Step handOver(
      GroupRecord record, NodeStatus primary, List<Heir> heirs, @Nullable Demand demand) {
    Heir best = heirs.isEmpty() ? null : best(heirs, record.getAsynchronous(), demand);
    if (best == null || !best.suits(demand)) {
      return new Step.Commit(sameAgain(record));
    }
    if (record.getAsynchronous()) {
      if (Recovery.LONGER_LOG.compare(best.status().getPosition(), primary.getPosition()) >= 0) {
        GroupRecord next = promoteAlone(record, best.member(), best.status());
        return new Step.Commit(next.toBuilder().setLeasesReleased(true).build());
      }
      return isPatient(record, CATCH_UP_MILLIS)
          ? new Step.Stay()
          : new Step.Commit(sameAgain(record));
    }
    List<Member> inSync = members(heirs);
    // The old primary is the slowest to link up, so writes wait for it only if there is no other
    // copy.
    if (heirs.size() == 1 && primary.getPriority() > 0) {
      inSync.add(Records.primary(record));
    }
    return new Step.Commit(
        nextEpoch(record, best.member().getId(), inSync).setLeasesReleased(true).build());
  }

  /** Lifts fences that led to no promotion. */
  private static GroupRecord sameAgain(GroupRecord record) {
    // The primary may not yet have seen the record that promoted it, and will go by this one.
    return nextEpoch(record, record.getPrimaryId(), record.getMembersList())
        .setLeasesReleased(record.getLeasesReleased())
        .build();
  }

  /** Prefers the operator's target, then the longest log if that counts, then the priority. */
  private static Heir best(List<Heir> candidates, boolean byLog, @Nullable Demand demand) {
    Heir best = candidates.getFirst();
    for (Heir candidate : candidates) {
      NodeStatus a = candidate.status();
      NodeStatus b = best.status();
      int lead = Boolean.compare(candidate.suits(demand), best.suits(demand));
      if (lead == 0 && byLog) {
        lead = compareLogs(candidate, best);
      }
      best = lead > 0 || (lead == 0 && a.getPriority() < b.getPriority()) ? candidate : best;
    }
    return best;
  }

  /** In-sync logs are prefixes of one another, whichever epoch each has last heard of. */
  private static int compareLogs(Heir a, Heir b) {
    return Records.isInSync(a.member()) && Records.isInSync(b.member())
        ? Long.compare(offset(a.status()), offset(b.status()))
        : Recovery.LONGER_LOG.compare(a.status().getPosition(), b.status().getPosition());
  }

  private static long offset(NodeStatus status) {
    return status.getPosition().getOffset();
  }

  private static List<Member> members(List<Heir> heirs) {
    var members = new ArrayList<Member>();
    for (Heir heir : heirs) {
      members.add(heir.member());
    }
    return members;
  }

  private boolean isPatient(GroupRecord record, long millis) {
    if (patienceEpoch != record.getEpoch()) {
      patienceEpoch = record.getEpoch();
      patientSince = awake.millis();
    }
    return awake.since(patientSince) < millis;
  }
}
