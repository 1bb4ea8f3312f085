package dev.redoubt.sentinel.group;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.Address;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.InSyncChange;
import dev.redoubt.protocol.control.wire.Member;
import dev.redoubt.protocol.control.wire.NodeStatus;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out, within an epoch, which nodes belong to the group and which are in sync. */
final class Roster {
  private final Nodes nodes;

  Roster(Nodes nodes) {
    this.nodes = nodes;
  }

  /** Whether a node may be added: it is in no other group, and not in this one's record. */
  static boolean isNewcomer(NodeStatus status, GroupRecord record) {
    return Records.member(record, status.getNodeId()) == null
        && !isDetached(status, record)
        && (!status.getMember() || status.getRecord().getGroupId().equals(record.getGroupId()));
  }

  /** A node that was detached is left alone until it is told to replicate a member. */
  private static boolean isDetached(NodeStatus status, GroupRecord record) {
    return status.getLeftGroupId().equals(record.getGroupId());
  }

  /**
   * Grants the primary's request as it stands, but for replicas that have restarted since. It makes
   * a new version even if the set is the same, since that is what the primary waits to see.
   */
  GroupRecord.Builder withInSyncSet(GroupRecord record, InSyncChange change) {
    GroupRecord asked = GroupRecord.newBuilder().addAllMembers(change.getInSyncList()).build();
    GroupRecord.Builder changed = record.toBuilder().clearMembers();
    for (Member member : record.getMembersList()) {
      long incarnation = Records.inSyncIncarnation(asked, member.getId());
      NodeStatus status = nodes.statusOf(member);
      boolean stale =
          !Records.isInSync(member) && status != null && status.getIncarnation() != incarnation;
      changed.addMembers(
          member.toBuilder().setInSyncIncarnation(stale ? Records.OUT_OF_SYNC : incarnation));
    }
    return changed.setAsynchronous(change.getAsynchronous());
  }

  /**
   * Returns the members with one change at most.
   *
   * @param reset whether to forget replicas that are down
   */
  List<Member> members(GroupRecord record, boolean reset) {
    NodeStatus primary = nodes.inSyncStatusOf(Records.primary(record));
    var members = new ArrayList<>(record.getMembersList());
    for (int i = 0; i < members.size(); i++) {
      Member member = members.get(i);
      Member successor = successorOf(member, record, primary != null, reset);
      if (successor == null) {
        members.remove(i);
        return members;
      }
      if (!successor.equals(member)) {
        members.set(i, successor);
        return members;
      }
    }
    Member added = primary == null ? null : firstNewcomer(record);
    if (added != null) {
      members.add(added);
    }
    return members;
  }

  /** Returns what becomes of a member: it may move, lose its folder, or be forgotten. */
  private @Nullable Member successorOf(
      Member member, GroupRecord record, boolean hasPrimary, boolean reset) {
    NodeStatus own = nodes.statusOf(member);
    if (own != null) {
      return own.getAnnounced().equals(member.getAnnounced())
          ? member
          : member.toBuilder().setAnnounced(own.getAnnounced()).build();
    }
    if (!nodes.isDown(member)) {
      return member;
    }
    Endpoint movedTo = nodes.find(member.getId());
    if (movedTo != null) {
      return member.toBuilder().setAddress(Records.address(movedTo)).build();
    }
    // With no primary, the list of those who may hold data is all that there is to go by.
    if (!hasPrimary) {
      return member;
    }
    NodeStatus occupant = nodes.answerAt(member.getAddress());
    if (occupant != null && isNewcomer(occupant, record)) {
      return newMember(occupant, member.getAddress());
    }
    boolean gone = occupant != null || (reset && !Records.isInSync(member));
    return gone ? null : member;
  }

  /** Finds a node that replicates a member, or has tried to. */
  private @Nullable Member firstNewcomer(GroupRecord record) {
    for (Member member : record.getMembersList()) {
      NodeStatus upstream = nodes.statusOf(member);
      for (Address address : upstream == null ? List.<Address>of() : upstream.getReplicasList()) {
        NodeStatus status = nodes.answerAt(address);
        if (status != null
            && mayJoin(status, record, member)
            && record.getMembersList().stream().noneMatch(m -> m.getAddress().equals(address))) {
          return newMember(status, address);
        }
      }
    }
    return null;
  }

  /** A replica's own replicas stay as they are, unless they have been members. */
  private static boolean mayJoin(NodeStatus status, GroupRecord record, Member upstream) {
    boolean ofPrimary = upstream.getId().equals(record.getPrimaryId());
    return isDetached(status, record)
        ? ofPrimary
            && status.getUpstreamLinked()
            && status.getRole() == NodeStatus.Role.REPLICA
            && Records.member(record, status.getNodeId()) == null
        : isNewcomer(status, record) && (ofPrimary || status.getMember());
  }

  private static Member newMember(NodeStatus status, Address address) {
    return Member.newBuilder()
        .setId(status.getNodeId())
        .setAddress(address)
        .setAnnounced(status.getAnnounced())
        .build();
  }
}
