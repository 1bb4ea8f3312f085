package dev.redoubt.sentinel.raft;

import static dev.redoubt.sentinel.raft.LogCodec.MODELS;

import dev.redoubt.protocol.control.wire.RaftEntry;
import dev.redoubt.protocol.control.wire.RaftSnapshot;
import dev.redoubt.protocol.control.wire.RaftState;
import io.microraft.RaftEndpoint;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.RaftGroupMembersView;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.model.log.SnapshotEntry;
import io.microraft.model.persistence.RaftEndpointPersistentState;
import io.microraft.model.persistence.RaftTermPersistentState;
import io.microraft.persistence.RaftStore;
import io.microraft.persistence.RestoredRaftState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Keeps all of MicroRaft's durable state in one message, which each flush writes whole. The log
 * holds a few dozen small entries at most, so nothing cleverer would be faster.
 */
final class WholeStateStore implements RaftStore {
  private final RaftState.Builder state;
  private final List<RaftEntry> entries;
  private final Consumer<RaftState> disk;

  WholeStateStore(RaftState stored, Consumer<RaftState> disk) {
    this.state = stored.toBuilder();
    this.entries = new ArrayList<>(stored.getEntriesList());
    this.disk = disk;
  }

  RestoredRaftState restore(Peer self) {
    long snapshotIndex = state.getSnapshot().getIndex();
    return new RestoredRaftState(
        MODELS
            .createRaftEndpointPersistentStateBuilder()
            .setLocalEndpoint(self)
            .setVoting(state.getVoter())
            .build(),
        LogCodec.decode(state.getInitialMembers()),
        MODELS
            .createRaftTermPersistentStateBuilder()
            .setTerm(state.getTerm())
            .setVotedFor(state.getVotedFor().isEmpty() ? null : new Peer(state.getVotedFor()))
            .build(),
        state.hasSnapshot() ? snapshotEntry(state.getSnapshot()) : null,
        entries.stream().filter(e -> e.getIndex() > snapshotIndex).map(LogCodec::decode).toList());
  }

  Stream<RaftEntry> entriesUntil(long lastIndex) {
    return entries.stream().filter(entry -> entry.getIndex() <= lastIndex);
  }

  @Override
  public void persistAndFlushLocalEndpoint(RaftEndpointPersistentState endpoint) {
    state.setVoter(endpoint.isVoting());
    flush();
  }

  @Override
  public void persistAndFlushInitialGroupMembers(RaftGroupMembersView members) {
    state.setInitialMembers(LogCodec.encode(members));
    flush();
  }

  @Override
  public void persistAndFlushTerm(RaftTermPersistentState term) {
    RaftEndpoint vote = term.getVotedFor();
    state.setTerm(term.getTerm()).setVotedFor(vote == null ? "" : Peer.idOf(vote));
    flush();
  }

  @Override
  public void persistLogEntries(List<LogEntry> appended) {
    appended.forEach(entry -> entries.add(LogCodec.encode(entry)));
  }

  @Override
  public void persistSnapshotChunk(SnapshotChunk chunk) {
    state.setSnapshot(LogCodec.encode(chunk));
  }

  @Override
  public void truncateLogEntriesFrom(long firstIndex) {
    entries.removeIf(entry -> entry.getIndex() >= firstIndex);
  }

  @Override
  public void truncateLogEntriesUntil(long lastIndex) {
    entries.removeIf(entry -> entry.getIndex() <= lastIndex);
  }

  @Override
  public void deleteSnapshotChunks(long logIndex, int chunkCount) {
    // This discards half-received snapshots, and one of a single chunk is never half received.
  }

  @Override
  public void flush() {
    disk.accept(state.clearEntries().addAllEntries(entries).build());
  }

  private static SnapshotEntry snapshotEntry(RaftSnapshot snapshot) {
    return MODELS
        .createSnapshotEntryBuilder()
        .setIndex(snapshot.getIndex())
        .setTerm(snapshot.getTerm())
        .setSnapshotChunks(List.of(LogCodec.decode(snapshot)))
        .setGroupMembersView(LogCodec.decode(snapshot.getMembers()))
        .build();
  }
}
