package dev.redoubt.sentinel.group;

import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.LogPosition;
import dev.redoubt.protocol.control.wire.Member;
import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.sentinel.group.Succession.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds a primary when no in-sync run of any node answers. The last in-sync members have restarted,
 * or not come back, so all that is known of them is what they now report.
 */
final class Recovery {
  private static final Comparator<LogPosition> LONGER_LOG =
      Comparator.comparingLong(LogPosition::getEpoch)
          .thenComparingLong(LogPosition::getOffset)
          .thenComparing(LogPosition::getHasKeys);

  /** The node that answers at a member's address: that member, or one with an empty folder. */
  private record Occupant(Member member, NodeStatus status) {
    boolean wasInSync() {
      return Records.isInSync(member) && status.getNodeId().equals(member.getId());
    }

    LogPosition position() {
      return status.getPosition();
    }
  }

  private final GroupRecord record;
  private final List<Occupant> occupants = new ArrayList<>();
  private final List<Member> absent = new ArrayList<>();

  Recovery(GroupRecord record, Nodes nodes) {
    this.record = record;
    for (Member member : record.getMembersList()) {
      NodeStatus status = nodes.answerAt(member.getAddress());
      if (status != null
          && (status.getNodeId().equals(member.getId()) || Roster.isNewcomer(status, record))) {
        occupants.add(new Occupant(member, status));
      } else {
        absent.add(member);
      }
    }
  }

  Step next(boolean lossAccepted) {
    boolean allEmpty =
        absent.isEmpty() && occupants.stream().noneMatch(o -> o.position().getHasKeys());
    if (allEmpty || (lossAccepted && !occupants.isEmpty())) {
      return promote(longest(occupants.stream()));
    }
    for (Member member : absent) {
      if (Records.isInSync(member)) {
        return stuck(member, "was in sync and does not answer");
      }
    }
    for (Occupant occupant : occupants) {
      if (Records.isInSync(occupant.member()) && !occupant.wasInSync()) {
        return stuck(occupant.member(), "was in sync and has lost its folder");
      }
    }
    Occupant winner = longest(occupants.stream().filter(Occupant::wasInSync));
    Occupant rival = longest(occupants.stream());
    if (LONGER_LOG.compare(rival.position(), winner.position()) > 0) {
      return stuck(rival.member(), "was not in sync but holds more than those that were");
    }
    if (!winner.position().getHasKeys() && !absent.isEmpty()) {
      return stuck(absent.getFirst(), "does not answer and may hold the only data");
    }
    return promote(winner);
  }

  private Occupant longest(Stream<Occupant> candidates) {
    return candidates
        .max(
            Comparator.comparing(Occupant::position, LONGER_LOG)
                .thenComparing(o -> o.status().getPriority() > 0)
                .thenComparing(o -> o.member().getId().equals(record.getPrimaryId())))
        .orElseThrow();
  }

  private Step promote(Occupant winner) {
    String id = winner.status().getNodeId();
    Member promoted =
        winner.member().toBuilder()
            .setId(id)
            .setInSyncIncarnation(winner.status().getIncarnation())
            .build();
    int place = record.getMembersList().indexOf(winner.member());
    return new Step.Commit(
        Succession.nextEpoch(record, id, List.of()).setMembers(place, promoted).build());
  }

  private static Step stuck(Member member, String problem) {
    return new Step.Stuck(Records.endpoint(member.getAddress()) + " " + problem);
  }
}
