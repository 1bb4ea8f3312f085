package dev.redoubt.sentinel.group;

import dev.redoubt.protocol.control.AwakeClock;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.Member;
import dev.redoubt.sentinel.group.Succession.Step;
import dev.redoubt.sentinel.raft.Consensus;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a sentinel does while it leads the Raft group: one change at a time, the most urgent first.
 */
final class Leadership {
  private static final Logger log = LoggerFactory.getLogger(Leadership.class);

  private final Consensus consensus;
  private final Succession succession;
  private final Roster roster;
  private final Announcer announcer;
  private long fencedEpoch;
  private String lastObstacle = "";

  Leadership(Consensus consensus, Nodes nodes, Peers peers, Announcer announcer, AwakeClock awake) {
    this.consensus = consensus;
    this.succession = new Succession(nodes, awake);
    this.roster = new Roster(nodes, peers, consensus);
    this.announcer = announcer;
  }

  /** Starts the next change, and returns the members to fence. */
  List<Member> act(GroupRecord record, Poll poll) {
    if (!consensus.isLeader() || consensus.isBusy()) {
      return List.of();
    }
    switch (succession.next(record, poll.agreedDown(), poll.demand())) {
      case Step.Fence(List<Member> members) -> {
        if (fencedEpoch != record.getEpoch()) {
          fencedEpoch = record.getEpoch();
          announcer.failoverBegun();
        }
        return members;
      }
      case Step.Commit(GroupRecord next) -> consensus.compareAndSet(next);
      case Step.Stuck(String obstacle) -> {
        explain(record, obstacle);
        keepUp(record, poll);
      }
      case Step.Stay() -> {
        lastObstacle = "";
        keepUp(record, poll);
      }
    }
    return List.of();
  }

  private void keepUp(GroupRecord record, Poll poll) {
    if (poll.change() != null) {
      roster.changeInSyncSet(record, poll.change());
    } else {
      roster.catchUp(record);
    }
  }

  private void explain(GroupRecord record, String obstacle) {
    if (!obstacle.equals(lastObstacle)) {
      lastObstacle = obstacle;
      announcer.failoverImpossible();
      log.warn(
          "{} has no primary: {}. To go on without waiting: SENTINEL FAILOVER {} ALLOW-DATA-LOSS",
          record.getName(),
          obstacle,
          record.getName());
    }
  }
}
