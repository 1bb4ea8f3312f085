package dev.redoubt.sentinel.group;

import dev.redoubt.protocol.control.AwakeClock;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.Opinion;
import dev.redoubt.protocol.control.wire.PeerMessage;
import dev.redoubt.protocol.control.wire.RaftPacket;
import dev.redoubt.protocol.control.wire.RaftState;
import dev.redoubt.protocol.control.wire.SentinelState;
import dev.redoubt.sentinel.raft.Consensus;
import dev.redoubt.sentinel.raft.MicroRaftConsensus;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * This sentinel's place among the group's sentinels: its id, the newest record that it knows, and
 * its part in the Raft group of that record's generation. All three are kept in one file.
 */
final class Seat implements Consensus.Host {
  private static final long OPINION_REPEAT_MILLIS = 250;

  /** The saved record only speeds up a restart, so clients are not kept waiting for the disk. */
  private static final long RECORD_SAVE_DELAY_MILLIS = 300;

  private final MonitorHost host;
  private final AwakeClock awake;
  private final RandomGenerator random;
  private SentinelState stored;
  private GroupRecord record;
  private long adoptedAt;
  private @Nullable Consensus consensus;
  private @Nullable Opinion shared;
  private long sharedAt;

  Seat(Optional<SentinelState> state, MonitorHost host, AwakeClock awake, RandomGenerator random) {
    this.host = host;
    this.awake = awake;
    this.random = random;
    stored = state.orElse(SentinelState.getDefaultInstance());
    record = stored.getRecord();
    if (state.isEmpty()) {
      startAfresh(Records.newId(random));
    }
  }

  String id() {
    return stored.getSentinelId();
  }

  GroupRecord record() {
    return record;
  }

  /** There must be a record. It is another instance after each change of generation or id. */
  Consensus consensus() {
    if (consensus == null) {
      consensus = new MicroRaftConsensus(id(), record, stored.getRaft(), this, awake, random);
    }
    return consensus;
  }

  void adopt(GroupRecord next) {
    boolean newGeneration = next.getGeneration() != record.getGeneration();
    record = next;
    adoptedAt = awake.millis();
    if (newGeneration) {
      startAfresh(id());
    }
  }

  /** Raft never takes a member back, so one that was given up for lost joins as another. */
  void changeIdentity() {
    startAfresh(Records.newId(random));
  }

  void saveIfDue() {
    if (record.getVersion() != stored.getRecord().getVersion()
        && awake.since(adoptedAt) >= RECORD_SAVE_DELAY_MILLIS) {
      persist(stored.getRaft());
    }
  }

  /** Whether a message is from a sentinel of the same Raft group. */
  boolean concerns(PeerMessage message) {
    return Records.exists(record)
        && message.getGeneration() == record.getGeneration()
        && message.getGroupId().equals(record.getGroupId());
  }

  /** Tells the others, unless they have lately been told the same. */
  void share(Opinion opinion, Set<String> sentinelIds) {
    if (Objects.equals(opinion, shared) && awake.since(sharedAt) < OPINION_REPEAT_MILLIS) {
      return;
    }
    shared = opinion;
    sharedAt = awake.millis();
    PeerMessage message = message().setOpinion(opinion).build();
    for (String other : sentinelIds) {
      if (!other.equals(id())) {
        host.tell(other, message);
      }
    }
  }

  @Override
  public void send(String sentinelId, RaftPacket packet) {
    host.tell(sentinelId, message().setRaft(packet).build());
  }

  @Override
  public void persist(RaftState raft) {
    stored = stored.toBuilder().setRecord(record).setRaft(raft).build();
    host.persist(stored);
  }

  private PeerMessage.Builder message() {
    return PeerMessage.newBuilder()
        .setGroupId(record.getGroupId())
        .setGeneration(record.getGeneration())
        .setSenderId(id());
  }

  private void startAfresh(String sentinelId) {
    consensus = null;
    stored = SentinelState.newBuilder().setSentinelId(sentinelId).build();
    persist(RaftState.getDefaultInstance());
  }
}
