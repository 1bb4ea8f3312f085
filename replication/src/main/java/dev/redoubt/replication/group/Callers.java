package dev.redoubt.replication.group;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.AwakeClock;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.protocol.control.wire.Watcher;

/** Who has lately been in touch with a node. Sentinels find each other, and lost nodes, here. */
final class Callers {
  private final AwakeClock awake;
  private final Recent<String, Watcher> sentinels;
  private final Recent<Endpoint, Endpoint> refusedReplicas;

  /** Signs that a node with no group stands at the address of some group's member. */
  private final Recent<String, GroupRecord> groups;

  /** The sentinels that offer to found a group. */
  private final Recent<String, Watcher> founders;

  private long sentinelSeenAt;
  private long governedUntil;

  Callers(AwakeClock awake) {
    this.awake = awake;
    sentinels = new Recent<>(awake);
    refusedReplicas = new Recent<>(awake);
    groups = new Recent<>(awake);
    founders = new Recent<>(awake);
  }

  void sawSentinel(Watcher sentinel) {
    sentinels.see(sentinel.getId(), sentinel);
    sentinelSeenAt = awake.millis();
  }

  long millisWithoutSentinel() {
    return awake.since(sentinelSeenAt);
  }

  void sawLeadership() {
    governedUntil = awake.millis() + Recent.MEMORY_MILLIS;
  }

  void forgetLeadership() {
    governedUntil = 0;
  }

  /** Where every node has lost its folder, only such a node can bring its sentinels together. */
  void sawGroup(GroupRecord record, Watcher sentinel) {
    groups.see(record.getGroupId(), record);
    if (groups.values().getFirst().getGroupId().equals(record.getGroupId())) {
      sawSentinel(sentinel);
    }
  }

  void sawFounder(Watcher sentinel) {
    founders.see(sentinel.getId(), sentinel);
  }

  int founderCount() {
    return founders.values().size();
  }

  void refused(Endpoint replica) {
    refusedReplicas.see(replica, replica);
  }

  void forgetOld() {
    sentinels.forgetOld();
    refusedReplicas.forgetOld();
    groups.forgetOld();
    founders.forgetOld();
  }

  /** Whether sentinels that can change the record are in touch. */
  boolean isGoverned() {
    return awake.millis() < governedUntil;
  }

  /** Whether anything suggests that a group is missing a node at this address. */
  boolean expectMember() {
    return !groups.isEmpty() || !refusedReplicas.isEmpty();
  }

  void describe(NodeStatus.Builder status) {
    status.addAllWatchers(sentinels.values()).setGoverned(isGoverned());
    refusedReplicas.values().forEach(replica -> status.addReplicas(Records.address(replica)));
    if (!status.getMember() && !groups.isEmpty()) {
      status.setRecord(groups.values().getFirst());
    }
  }
}
