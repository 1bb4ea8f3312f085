package dev.redoubt.sentinel.group;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.Address;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.InSyncChange;
import dev.redoubt.protocol.control.wire.Member;
import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.protocol.control.wire.Opinion;
import dev.redoubt.protocol.control.wire.Watcher;
import dev.redoubt.sentinel.raft.Consensus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The Raft leader's upkeep within an epoch: who is in sync, and which nodes and sentinels belong.
 */
final class Roster {
  /** A sentinel that vanishes before it has a vote must not keep its place from others. */
  private static final long LONGEST_LEARNER_SILENCE_MILLIS = 10_000;

  private final Nodes nodes;
  private final Peers peers;
  private final Consensus consensus;

  Roster(Nodes nodes, Peers peers, Consensus consensus) {
    this.nodes = nodes;
    this.peers = peers;
    this.consensus = consensus;
  }

  /** Whether a node may be added: it is in no other group, and not in this one's record. */
  static boolean isNewcomer(NodeStatus status, GroupRecord record) {
    return Records.member(record, status.getNodeId()) == null
        && (!status.getMember() || status.getRecord().getGroupId().equals(record.getGroupId()));
  }

  static boolean lists(GroupRecord record, String sentinelId) {
    for (Watcher sentinel : record.getSentinelsList()) {
      if (sentinel.getId().equals(sentinelId)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Grants the primary's request as it stands, but for replicas that have restarted since. It makes
   * a new version even if the set is the same, since that is what the primary waits to see.
   */
  void changeInSyncSet(GroupRecord record, InSyncChange change) {
    GroupRecord asked = GroupRecord.newBuilder().addAllMembers(change.getInSyncList()).build();
    var members = new ArrayList<Member>();
    for (Member member : record.getMembersList()) {
      long incarnation = Records.inSyncIncarnation(asked, member.getId());
      NodeStatus status = nodes.statusOf(member);
      boolean stale =
          !Records.isInSync(member) && status != null && status.getIncarnation() != incarnation;
      members.add(
          member.toBuilder()
              .setInSyncIncarnation(stale ? Records.OUT_OF_SYNC : incarnation)
              .build());
    }
    commit(record.toBuilder().clearMembers().addAllMembers(members));
  }

  /**
   * Starts one change that brings the record, or else the Raft group, in line with what is seen.
   */
  void catchUp(GroupRecord record) {
    List<Member> members = members(record);
    List<Watcher> sentinels = sentinels(record);
    if (members.equals(record.getMembersList()) && sentinels.equals(record.getSentinelsList())) {
      alignRaftMembers(record);
    } else {
      commit(
          record.toBuilder()
              .clearMembers()
              .addAllMembers(members)
              .clearSentinels()
              .addAllSentinels(sentinels));
    }
  }

  private void commit(GroupRecord.Builder changed) {
    consensus.compareAndSet(changed.setVersion(changed.getVersion() + 1).build());
  }

  /** Returns the members with one change at most. */
  private List<Member> members(GroupRecord record) {
    var members = new ArrayList<>(record.getMembersList());
    for (int i = 0; i < members.size(); i++) {
      Member successor = successorOf(members.get(i), record);
      if (successor != null) {
        members.set(i, successor);
        return members;
      }
    }
    NodeStatus primary = nodes.inSyncStatusOf(Records.primary(record));
    for (Address address : primary == null ? List.<Address>of() : primary.getReplicasList()) {
      NodeStatus status = nodes.answerAt(address);
      if (status != null
          && isNewcomer(status, record)
          && members.stream().noneMatch(member -> member.getAddress().equals(address))) {
        members.add(Member.newBuilder().setId(status.getNodeId()).setAddress(address).build());
        return members;
      }
    }
    return members;
  }

  /** Returns what becomes of a member that has moved, or whose folder was lost. */
  private @Nullable Member successorOf(Member member, GroupRecord record) {
    if (!nodes.isDown(member)) {
      return null;
    }
    for (Map.Entry<Endpoint, NodeStatus> answer : nodes.answers().entrySet()) {
      if (answer.getValue().getNodeId().equals(member.getId())) {
        return member.toBuilder().setAddress(Records.address(answer.getKey())).build();
      }
    }
    NodeStatus occupant = nodes.answerAt(member.getAddress());
    // An in-sync member is first taken out of the set, by the primary or by a promotion.
    return occupant != null && isNewcomer(occupant, record) && !Records.isInSync(member)
        ? member.toBuilder().setId(occupant.getNodeId()).build()
        : null;
  }

  private List<Watcher> sentinels(GroupRecord record) {
    var ids = new ArrayList<String>();
    for (Watcher listed : record.getSentinelsList()) {
      if (!hasLeft(listed.getId())) {
        ids.add(listed.getId());
      }
    }
    for (String id : peers.ids()) {
      if (!lists(record, id) && peers.opinionOf(id) != null) {
        ids.add(id);
      }
    }
    var sentinels = new ArrayList<Watcher>();
    for (String id : ids) {
      sentinels.add(Watcher.newBuilder().setId(id).setAddress(peers.addressOf(id)).build());
    }
    return sentinels;
  }

  /** A voter keeps its place, however long it is away, until another takes its address. */
  private boolean hasLeft(String id) {
    return !peers.isPresent(id)
        && (peers.isOccupied(peers.addressOf(id))
            || (!consensus.voters().contains(id)
                && peers.silenceMillis(id) > LONGEST_LEARNER_SILENCE_MILLIS));
  }

  private void alignRaftMembers(GroupRecord record) {
    List<String> learners = consensus.learners();
    var members = new ArrayList<>(consensus.voters());
    members.addAll(learners);
    for (String id : members) {
      if (!lists(record, id)) {
        consensus.remove(id);
        return;
      }
    }
    for (String id : learners) {
      Opinion opinion = peers.opinionOf(id);
      if (opinion != null && opinion.getAppliedVersion() == record.getVersion()) {
        consensus.makeVoter(id);
        return;
      }
    }
    for (Watcher listed : record.getSentinelsList()) {
      if (!members.contains(listed.getId())) {
        consensus.addLearner(listed.getId());
        return;
      }
    }
  }
}
