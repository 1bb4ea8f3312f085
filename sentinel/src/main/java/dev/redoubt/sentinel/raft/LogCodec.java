package dev.redoubt.sentinel.raft;

import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.RaftEntry;
import dev.redoubt.protocol.control.wire.RaftMembers;
import dev.redoubt.protocol.control.wire.RaftMembershipChange;
import dev.redoubt.protocol.control.wire.RaftSnapshot;
import io.microraft.MembershipChangeMode;
import io.microraft.model.RaftModelFactory;
import io.microraft.model.groupop.UpdateRaftGroupMembersOp;
import io.microraft.model.impl.DefaultRaftModelFactory;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.RaftGroupMembersView;
import io.microraft.model.log.SnapshotChunk;

/** Converts what MicroRaft's log holds to and from protobuf. A snapshot is a single chunk. */
final class LogCodec {
  static final RaftModelFactory MODELS = new DefaultRaftModelFactory();

  private LogCodec() {}

  static RaftEntry encode(LogEntry entry) {
    var encoded = RaftEntry.newBuilder().setIndex(entry.getIndex()).setTerm(entry.getTerm());
    if (entry.getOperation() instanceof UpdateRaftGroupMembersOp change) {
      return encoded.setMembership(encode(change)).build();
    }
    return encoded.setRecord((GroupRecord) entry.getOperation()).build();
  }

  static RaftMembers encode(RaftGroupMembersView view) {
    return RaftMembers.newBuilder()
        .setLogIndex(view.getLogIndex())
        .addAllMembers(Peer.idsOf(view.getMembers()))
        .addAllVoters(Peer.idsOf(view.getVotingMembers()))
        .build();
  }

  static RaftSnapshot encode(SnapshotChunk chunk) {
    return RaftSnapshot.newBuilder()
        .setIndex(chunk.getIndex())
        .setTerm(chunk.getTerm())
        .setRecord((GroupRecord) chunk.getOperation())
        .setMembers(encode(chunk.getGroupMembersView()))
        .build();
  }

  private static RaftMembershipChange encode(UpdateRaftGroupMembersOp change) {
    return RaftMembershipChange.newBuilder()
        .setResult(
            RaftMembers.newBuilder()
                .addAllMembers(Peer.idsOf(change.getMembers()))
                .addAllVoters(Peer.idsOf(change.getVotingMembers())))
        .setMember(Peer.idOf(change.getEndpoint()))
        .setMode(RaftMembershipChange.Mode.valueOf(change.getMode().name()))
        .build();
  }

  static LogEntry decode(RaftEntry entry) {
    return MODELS
        .createLogEntryBuilder()
        .setIndex(entry.getIndex())
        .setTerm(entry.getTerm())
        .setOperation(entry.hasMembership() ? decode(entry.getMembership()) : entry.getRecord())
        .build();
  }

  static RaftGroupMembersView decode(RaftMembers members) {
    return MODELS
        .createRaftGroupMembersViewBuilder()
        .setLogIndex(members.getLogIndex())
        .setMembers(Peer.of(members.getMembersList()))
        .setVotingMembers(Peer.of(members.getVotersList()))
        .build();
  }

  static SnapshotChunk decode(RaftSnapshot snapshot) {
    return MODELS
        .createSnapshotChunkBuilder()
        .setIndex(snapshot.getIndex())
        .setTerm(snapshot.getTerm())
        .setOperation(snapshot.getRecord())
        .setSnapshotChunkIndex(0)
        .setSnapshotChunkCount(1)
        .setGroupMembersView(decode(snapshot.getMembers()))
        .build();
  }

  private static UpdateRaftGroupMembersOp decode(RaftMembershipChange change) {
    return MODELS
        .createUpdateRaftGroupMembersOpBuilder()
        .setMembers(Peer.of(change.getResult().getMembersList()))
        .setVotingMembers(Peer.of(change.getResult().getVotersList()))
        .setEndpoint(new Peer(change.getMember()))
        .setMode(MembershipChangeMode.valueOf(change.getMode().name()))
        .build();
  }
}
