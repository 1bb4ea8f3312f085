package dev.redoubt.sentinel.group;

import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.Opinion;
import dev.redoubt.protocol.control.wire.Watcher;
import dev.redoubt.sentinel.raft.Consensus;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The Raft leader's upkeep of the sentinels. A newcomer is listed in the record, then made a
 * learner, then a voter. One that goes is marked as departing, taken out of the Raft group, and
 * only then struck from the list.
 *
 * <p>A voter keeps its place, however long it is away, until another sentinel comes or goes or an
 * operator resets the group. So replaced sentinels never pile up, and one that was only away joins
 * again as a newcomer.
 */
final class Electorate {
  /** A sentinel that vanishes before it has a vote must not keep its place from others. */
  private static final long LONGEST_LEARNER_SILENCE_MILLIS = 10_000;

  private final String selfId;
  private final Peers peers;
  private final Consensus consensus;

  Electorate(String selfId, Peers peers, Consensus consensus) {
    this.selfId = selfId;
    this.peers = peers;
    this.consensus = consensus;
  }

  static @Nullable Watcher listing(GroupRecord record, String sentinelId) {
    for (Watcher sentinel : record.getSentinelsList()) {
      if (sentinel.getId().equals(sentinelId)) {
        return sentinel;
      }
    }
    return null;
  }

  /** Returns the list that the record should have. */
  List<Watcher> sentinels(GroupRecord record, boolean reset) {
    var newcomers = new ArrayList<Watcher>();
    boolean turnover = reset;
    for (String id : peers.ids()) {
      boolean listed = listing(record, id) != null;
      // MicroRaft never adds its founder again. That one takes a new id once it sees the record.
      boolean admissible = !listed && !id.equals(record.getFounderId());
      if (admissible && peers.opinionOf(id) != null && !isLeaving(id)) {
        newcomers.add(peers.listingFor(id));
      }
      turnover |= listed && isLeaving(id);
    }
    turnover |= !newcomers.isEmpty();
    var sentinels = new ArrayList<Watcher>();
    for (Watcher listed : record.getSentinelsList()) {
      String id = listed.getId();
      if (!listed.getDeparting()) {
        Watcher current = peers.listingFor(id);
        sentinels.add(
            shouldDepart(id, turnover) ? current.toBuilder().setDeparting(true).build() : current);
      } else if (isRaftMember(id)) {
        sentinels.add(listed);
      }
    }
    sentinels.addAll(newcomers);
    return sentinels;
  }

  /** Starts one change that brings the Raft group in line with the record. */
  void alignRaftMembers(GroupRecord record) {
    var leaving = new ArrayList<String>();
    var members = new ArrayList<>(consensus.voters());
    members.addAll(consensus.learners());
    for (String id : members) {
      Watcher listed = listing(record, id);
      if (listed == null || listed.getDeparting()) {
        if (!peers.isPresent(id)) {
          consensus.remove(id); // First, since those that are present make up the majority.
          return;
        }
        leaving.add(id);
      }
    }
    for (String id : consensus.learners()) {
      Opinion opinion = peers.opinionOf(id);
      if (!leaving.contains(id)
          && opinion != null
          && opinion.getAppliedVersion() == record.getVersion()) {
        consensus.makeVoter(id);
        return;
      }
    }
    boolean selfLeaving = leaving.remove(selfId);
    if (!leaving.isEmpty()) {
      consensus.remove(leaving.getFirst());
      return;
    }
    for (Watcher listed : record.getSentinelsList()) {
      if (!listed.getDeparting() && !members.contains(listed.getId())) {
        consensus.addLearner(listed.getId());
        return;
      }
    }
    if (selfLeaving && consensus.voters().size() > 1) {
      consensus.remove(selfId);
    }
  }

  private boolean shouldDepart(String id, boolean turnover) {
    if (peers.isPresent(id)) {
      return isLeaving(id);
    }
    return (turnover && peers.isAway(id))
        || peers.isReplaced(id)
        || (!consensus.voters().contains(id)
            && peers.silenceMillis(id) > LONGEST_LEARNER_SILENCE_MILLIS);
  }

  private boolean isLeaving(String id) {
    Opinion opinion = peers.opinionOf(id);
    return opinion != null && opinion.getLeaving();
  }

  private boolean isRaftMember(String id) {
    return consensus.voters().contains(id) || consensus.learners().contains(id);
  }
}
