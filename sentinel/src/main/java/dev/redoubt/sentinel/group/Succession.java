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

  /** What to do next. */
  sealed interface Step {
    record Stay() implements Step {}

    record Fence(List<Member> members) implements Step {}

    record Commit(GroupRecord next) implements Step {}

    /** The primary is gone, and to go on could lose data. */
    record Stuck(String reason) implements Step {}
  }

  private final Nodes nodes;
  private final AwakeClock awake;
  private long patienceEpoch;
  private long patientSince;

  Succession(Nodes nodes, AwakeClock awake) {
    this.nodes = nodes;
    this.awake = awake;
  }

  /**
   * Returns the next step.
   *
   * @param agreedDown whether a quorum finds the primary down
   */
  Step next(GroupRecord record, boolean agreedDown, Demand demand) {
    Member primary = Records.primary(record);
    NodeStatus leading = nodes.inSyncStatusOf(primary);
    List<Member> heirs = heirs(record, nodes);
    if (leading != null && isFenced(leading, record)) {
      return new Step.Commit(heirs.isEmpty() ? sameAgain(record) : handOver(record, heirs));
    }
    if (agreedDown || (demand != Demand.NO_DEMAND && nodes.isPrimaryDown(record))) {
      if (!heirs.isEmpty()) {
        return promoteOneOf(heirs, record);
      }
      if (leading == null) {
        return new Recovery(record, nodes).next(demand == Demand.FAILOVER_WITH_LOSS);
      }
    }
    for (Member member : record.getMembersList()) {
      if (isFenced(nodes.statusOf(member), record)) {
        return new Step.Commit(sameAgain(record));
      }
    }
    return demand == Demand.NO_DEMAND || heirs.isEmpty()
        ? new Step.Stay()
        : new Step.Fence(List.of(primary));
  }

  /** Returns the replicas that could take over without loss. */
  static List<Member> heirs(GroupRecord record, Nodes nodes) {
    var heirs = new ArrayList<Member>();
    for (Member member : record.getMembersList()) {
      NodeStatus status = nodes.inSyncStatusOf(member);
      if (status != null
          && status.getPriority() > 0
          && !member.getId().equals(record.getPrimaryId())) {
        heirs.add(member);
      }
    }
    return heirs;
  }

  static boolean isFenced(@Nullable NodeStatus status, GroupRecord record) {
    return status != null
        && status.getFenced()
        && status.getRecord().getEpoch() == record.getEpoch();
  }

  /** Returns the first record of the next epoch, with only the given members still in sync. */
  static GroupRecord.Builder nextEpoch(GroupRecord record, String primaryId, List<Member> inSync) {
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

  private Step promoteOneOf(List<Member> heirs, GroupRecord record) {
    var fenced = new ArrayList<Member>();
    for (Member heir : heirs) {
      if (isFenced(nodes.statusOf(heir), record)) {
        fenced.add(heir);
      }
    }
    if (fenced.isEmpty() || (fenced.size() < heirs.size() && isPatient(record))) {
      return new Step.Fence(heirs);
    }
    return new Step.Commit(nextEpoch(record, best(fenced, true).getId(), fenced).build());
  }

  /**
   * The primary has drained its log, so all in-sync members hold the same, whatever they last said.
   */
  private GroupRecord handOver(GroupRecord record, List<Member> heirs) {
    var inSync = new ArrayList<>(heirs);
    // The old primary is the slowest to link up, so writes wait for it only if there is no other
    // copy.
    if (heirs.size() == 1) {
      inSync.add(Records.primary(record));
    }
    return nextEpoch(record, best(heirs, false).getId(), inSync).setLeasesReleased(true).build();
  }

  /** Lifts fences that led to no promotion. */
  private static GroupRecord sameAgain(GroupRecord record) {
    // The primary may not yet have seen the record that promoted it, and will go by this one.
    return nextEpoch(record, record.getPrimaryId(), record.getMembersList())
        .setLeasesReleased(record.getLeasesReleased())
        .build();
  }

  private Member best(List<Member> candidates, boolean byOffset) {
    Member best = candidates.getFirst();
    for (Member candidate : candidates) {
      NodeStatus a = nodes.statusOf(candidate);
      NodeStatus b = nodes.statusOf(best);
      if (a != null && b != null) {
        long lead = byOffset ? a.getPosition().getOffset() - b.getPosition().getOffset() : 0;
        best = lead > 0 || (lead == 0 && a.getPriority() < b.getPriority()) ? candidate : best;
      }
    }
    return best;
  }

  private boolean isPatient(GroupRecord record) {
    if (patienceEpoch != record.getEpoch()) {
      patienceEpoch = record.getEpoch();
      patientSince = awake.millis();
    }
    return awake.since(patientSince) < PATIENCE_MILLIS;
  }
}
