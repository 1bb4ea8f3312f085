package dev.redoubt.replication.group;

import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.CompleteLog;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.NodeState;
import dev.redoubt.protocol.control.wire.NodeStatus;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * Who a node is, and what it remembers across restarts.
 *
 * <p>Joining, leaving and promising reach the disk before they are acted on. The rest is written in
 * the background: fences, leases and roles are tied to the incarnation, which a restart replaces,
 * so a node that forgets them has also dropped out of the in-sync set.
 */
final class Affiliation {
  private final NodeHost host;
  private final RandomGenerator random;

  /** As the last run left it. */
  private final NodeState inherited;

  private NodeState state;
  private long incarnation;

  Affiliation(NodeHost host, Optional<NodeState> stored, RandomGenerator random) {
    this.host = host;
    this.random = random;
    inherited = stored.orElseGet(() -> stranger().build());
    state = inherited;
    incarnation = newIncarnation();
    if (state.getLogCase() != NodeState.LogCase.LOG_NOT_SET) {
      // However well this run ends, that says nothing of what the last one lost.
      save(state.toBuilder().clearLog());
    }
  }

  String nodeId() {
    return state.getNodeId();
  }

  long incarnation() {
    return incarnation;
  }

  GroupRecord record() {
    return state.getRecord();
  }

  boolean isMember() {
    return state.hasRecord();
  }

  /** Returns the group that this node was detached from, or an empty string. */
  String leftGroupId() {
    return state.getLeftGroupId();
  }

  /** Returns the last epoch that the log is known to have followed. */
  long logEpoch() {
    return state.getLogEpoch();
  }

  boolean isInSyncIn(GroupRecord record) {
    return Records.inSyncIncarnation(record, nodeId()) == incarnation;
  }

  boolean leads(GroupRecord record) {
    return record.getPrimaryId().equals(nodeId()) && isInSyncIn(record);
  }

  /** Whether a record is of this node's group, and of a generation that it has not forsworn. */
  boolean heeds(GroupRecord shown) {
    return isMember()
        && shown.getGeneration() >= promisedGeneration()
        && shown.getGroupId().equals(record().getGroupId());
  }

  void join(GroupRecord first) {
    save(state.toBuilder().setRecord(first).clearLeftGroupId());
  }

  void promise(long generation) {
    if (generation > promisedGeneration()) {
      save(state.toBuilder().setPromisedGeneration(generation));
    }
  }

  /** Becomes another node, since its data will no longer be a copy of the group's. */
  void leave() {
    save(stranger().setLeftGroupId(record().getGroupId()));
    incarnation = newIncarnation();
  }

  void adopt(GroupRecord next) {
    NodeState.Builder changed = state.toBuilder().setRecord(next);
    if (leads(next)) {
      changed.setLogEpoch(next.getEpoch());
    }
    if (isInSyncIn(next) && !state.hasOwnRun()) {
      changed.setOwnRun(CompleteLog.newBuilder().setIncarnation(incarnation));
    }
    saveSoon(changed);
  }

  void noteFollowing(long epoch) {
    if (epoch != logEpoch()) {
      saveSoon(state.toBuilder().setLogEpoch(epoch));
    }
  }

  /** The data path acts as the primary, so from here on a write is logged before it commits. */
  void noteLeading() {
    long epoch = record().getEpoch();
    if (state.getOwnRun().getLedEpoch() != epoch) {
      CompleteLog.Builder run = state.getOwnRun().toBuilder();
      saveSoon(state.toBuilder().setOwnRun(run.setLedEpoch(epoch).setOffset(host.logEnd())));
    }
  }

  void noteLoaded(LoadedLog loaded) {
    boolean clean = loaded == LoadedLog.CLEANLY_STOPPED;
    CompleteLog last = inherited.hasOwnRun() ? inherited.getOwnRun() : inherited.getEarlierRun();
    boolean complete =
        loaded != LoadedLog.DOUBTFUL
            && host.logEnd() >= last.getOffset()
            && (inherited.hasOwnRun()
                ? clean || last.getLedEpoch() != 0
                : inherited.hasEarlierRun());
    if (complete && isMember()) {
      CompleteLog.Builder claim = last.toBuilder().setOffset(host.logEnd());
      saveSoon(
          state.toBuilder()
              .setEarlierRun(clean && inherited.hasOwnRun() ? claim.clearLedEpoch() : claim));
    }
  }

  void describe(NodeStatus.Builder status) {
    status
        .setNodeId(nodeId())
        .setIncarnation(incarnation)
        .setMember(isMember())
        .setRecord(record())
        .setPromisedGeneration(promisedGeneration())
        .setLeftGroupId(leftGroupId());
    if (state.hasEarlierRun() && state.getEarlierRun().getOffset() == host.logEnd()) {
      status.setCompleteLog(state.getEarlierRun());
    }
  }

  private long promisedGeneration() {
    return Math.max(state.getPromisedGeneration(), record().getGeneration());
  }

  private NodeState.Builder stranger() {
    return NodeState.newBuilder().setNodeId(Records.newId(random));
  }

  private long newIncarnation() {
    return random.nextLong(Records.OUT_OF_SYNC + 1, Long.MAX_VALUE);
  }

  private void save(NodeState.Builder changed) {
    NodeState next = changed.build();
    host.persist(next);
    state = next;
  }

  private void saveSoon(NodeState.Builder changed) {
    state = changed.build();
    host.persistSoon(state);
  }
}
