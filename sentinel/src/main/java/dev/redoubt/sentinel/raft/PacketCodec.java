package dev.redoubt.sentinel.raft;

import static dev.redoubt.sentinel.raft.LogCodec.MODELS;

import dev.redoubt.protocol.control.wire.RaftPacket;
import dev.redoubt.protocol.control.wire.RaftPacket.Kind;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.model.message.AppendEntriesFailureResponse;
import io.microraft.model.message.AppendEntriesRequest;
import io.microraft.model.message.AppendEntriesSuccessResponse;
import io.microraft.model.message.InstallSnapshotRequest;
import io.microraft.model.message.InstallSnapshotResponse;
import io.microraft.model.message.PreVoteRequest;
import io.microraft.model.message.PreVoteResponse;
import io.microraft.model.message.RaftMessage;
import io.microraft.model.message.VoteRequest;
import io.microraft.model.message.VoteResponse;
import org.jspecify.annotations.Nullable;

/** Converts MicroRaft's messages to and from protobuf. */
final class PacketCodec {
  private PacketCodec() {}

  static RaftPacket encode(RaftMessage message) {
    RaftPacket.Builder packet =
        switch (message) {
          case PreVoteRequest m -> about(Kind.PRE_VOTE, m.getLastLogIndex(), m.getLastLogTerm());
          case PreVoteResponse m -> verdict(Kind.PRE_VOTE_REPLY, m.isGranted());
          case VoteRequest m ->
              about(Kind.VOTE, m.getLastLogIndex(), m.getLastLogTerm()).setSticky(m.isSticky());
          case VoteResponse m -> verdict(Kind.VOTE_REPLY, m.isGranted());
          case AppendEntriesRequest m -> append(m);
          case AppendEntriesSuccessResponse m ->
              about(Kind.APPEND_ACCEPTED, m.getLastLogIndex(), 0)
                  .setQuerySequence(m.getQuerySequenceNumber())
                  .setFlowSequence(m.getFlowControlSequenceNumber());
          case AppendEntriesFailureResponse m ->
              about(Kind.APPEND_REFUSED, m.getExpectedNextIndex(), 0)
                  .setQuerySequence(m.getQuerySequenceNumber())
                  .setFlowSequence(m.getFlowControlSequenceNumber());
          case InstallSnapshotRequest m -> snapshot(m);
          case InstallSnapshotResponse m ->
              about(Kind.SNAPSHOT_REPLY, m.getSnapshotIndex(), 0)
                  .setQuerySequence(m.getQuerySequenceNumber())
                  .setFlowSequence(m.getFlowControlSequenceNumber());
          default -> throw new IllegalArgumentException("no encoding for " + message);
        };
    return packet.setTerm(message.getTerm()).build();
  }

  /** Returns null for a packet that is to be ignored. */
  static @Nullable RaftMessage decode(String groupId, Peer sender, RaftPacket packet) {
    // MicroRaft would answer a deposed leader's snapshot to the present leader, even with none.
    if (packet.getKind() == Kind.SNAPSHOT && !packet.getFromLeader()) {
      return null;
    }
    return switch (packet.getKind()) {
      case PRE_VOTE ->
          MODELS
              .createPreVoteRequestBuilder()
              .setGroupId(groupId)
              .setSender(sender)
              .setTerm(packet.getTerm())
              .setLastLogIndex(packet.getLogIndex())
              .setLastLogTerm(packet.getLogTerm())
              .build();
      case PRE_VOTE_REPLY ->
          MODELS
              .createPreVoteResponseBuilder()
              .setGroupId(groupId)
              .setSender(sender)
              .setTerm(packet.getTerm())
              .setGranted(packet.getGranted())
              .build();
      case VOTE ->
          MODELS
              .createVoteRequestBuilder()
              .setGroupId(groupId)
              .setSender(sender)
              .setTerm(packet.getTerm())
              .setLastLogIndex(packet.getLogIndex())
              .setLastLogTerm(packet.getLogTerm())
              .setSticky(packet.getSticky())
              .build();
      case VOTE_REPLY ->
          MODELS
              .createVoteResponseBuilder()
              .setGroupId(groupId)
              .setSender(sender)
              .setTerm(packet.getTerm())
              .setGranted(packet.getGranted())
              .build();
      case APPEND ->
          MODELS
              .createAppendEntriesRequestBuilder()
              .setGroupId(groupId)
              .setSender(sender)
              .setTerm(packet.getTerm())
              .setPreviousLogIndex(packet.getLogIndex())
              .setPreviousLogTerm(packet.getLogTerm())
              .setCommitIndex(packet.getCommitIndex())
              .setLogEntries(packet.getEntriesList().stream().map(LogCodec::decode).toList())
              .setQuerySequenceNumber(packet.getQuerySequence())
              .setFlowControlSequenceNumber(packet.getFlowSequence())
              .build();
      case APPEND_ACCEPTED ->
          MODELS
              .createAppendEntriesSuccessResponseBuilder()
              .setGroupId(groupId)
              .setSender(sender)
              .setTerm(packet.getTerm())
              .setLastLogIndex(packet.getLogIndex())
              .setQuerySequenceNumber(packet.getQuerySequence())
              .setFlowControlSequenceNumber(packet.getFlowSequence())
              .build();
      case APPEND_REFUSED ->
          MODELS
              .createAppendEntriesFailureResponseBuilder()
              .setGroupId(groupId)
              .setSender(sender)
              .setTerm(packet.getTerm())
              .setExpectedNextIndex(packet.getLogIndex())
              .setQuerySequenceNumber(packet.getQuerySequence())
              .setFlowControlSequenceNumber(packet.getFlowSequence())
              .build();
      case SNAPSHOT ->
          MODELS
              .createInstallSnapshotRequestBuilder()
              .setGroupId(groupId)
              .setSender(sender)
              .setTerm(packet.getTerm())
              .setSenderLeader(packet.getFromLeader())
              .setSnapshotIndex(packet.getLogIndex())
              .setSnapshotTerm(packet.getLogTerm())
              .setTotalSnapshotChunkCount(1)
              .setSnapshotChunk(packet.hasSnapshot() ? LogCodec.decode(packet.getSnapshot()) : null)
              .setSnapshottedMembers(Peer.of(packet.getSnapshotHoldersList()))
              .setGroupMembersView(LogCodec.decode(packet.getMembers()))
              .setQuerySequenceNumber(packet.getQuerySequence())
              .setFlowControlSequenceNumber(packet.getFlowSequence())
              .build();
      case SNAPSHOT_REPLY ->
          MODELS
              .createInstallSnapshotResponseBuilder()
              .setGroupId(groupId)
              .setSender(sender)
              .setTerm(packet.getTerm())
              .setSnapshotIndex(packet.getLogIndex())
              .setRequestedSnapshotChunkIndex(0)
              .setQuerySequenceNumber(packet.getQuerySequence())
              .setFlowControlSequenceNumber(packet.getFlowSequence())
              .build();
      case UNKNOWN, UNRECOGNIZED -> null;
    };
  }

  private static RaftPacket.Builder about(Kind kind, long logIndex, int logTerm) {
    return RaftPacket.newBuilder().setKind(kind).setLogIndex(logIndex).setLogTerm(logTerm);
  }

  private static RaftPacket.Builder verdict(Kind kind, boolean granted) {
    return RaftPacket.newBuilder().setKind(kind).setGranted(granted);
  }

  private static RaftPacket.Builder append(AppendEntriesRequest request) {
    return about(Kind.APPEND, request.getPreviousLogIndex(), request.getPreviousLogTerm())
        .setCommitIndex(request.getCommitIndex())
        .addAllEntries(request.getLogEntries().stream().map(LogCodec::encode).toList())
        .setQuerySequence(request.getQuerySequenceNumber())
        .setFlowSequence(request.getFlowControlSequenceNumber());
  }

  private static RaftPacket.Builder snapshot(InstallSnapshotRequest request) {
    RaftPacket.Builder packet =
        about(Kind.SNAPSHOT, request.getSnapshotIndex(), request.getSnapshotTerm())
            .setFromLeader(request.isSenderLeader())
            .addAllSnapshotHolders(Peer.idsOf(request.getSnapshottedMembers()))
            .setMembers(LogCodec.encode(request.getGroupMembersView()))
            .setQuerySequence(request.getQuerySequenceNumber())
            .setFlowSequence(request.getFlowControlSequenceNumber());
    SnapshotChunk chunk = request.getSnapshotChunk();
    return chunk == null ? packet : packet.setSnapshot(LogCodec.encode(chunk));
  }
}
