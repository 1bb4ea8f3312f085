package dev.redoubt.sentinel.raft;

import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.RaftPacket;
import dev.redoubt.protocol.control.wire.RaftState;
import java.util.List;

/**
 * One sentinel's part in agreeing on a record. Calls only queue work, which {@link #run} does. A
 * change may fail without notice: the caller sees that it has not happened, and asks again.
 */
public interface Consensus {
  /** What consensus needs of its sentinel. */
  interface Host {
    /** May lose the packet. */
    void send(String sentinelId, RaftPacket packet);

    /** Returns once the state is on disk. */
    void persist(RaftState state);
  }

  /** Does all that is due, and returns whether that changed any answer below. */
  boolean run();

  void receive(String senderId, RaftPacket packet);

  /** Returns the newest record that this sentinel's own log has committed. */
  GroupRecord record();

  /** Returns whether this sentinel or another leads with a majority behind it. */
  boolean hasLeader();

  boolean isLeader();

  /** Whether the Raft group has removed this sentinel, which it never takes back. */
  boolean isExpelled();

  /** Whether a change that this sentinel asked for is still under way. */
  boolean isBusy();

  /** Commits a record, if its version is the next one by then. */
  void compareAndSet(GroupRecord next);

  List<String> voters();

  List<String> learners();

  /** Does nothing while there are already as many learners as there may be. */
  void addLearner(String sentinelId);

  void makeVoter(String sentinelId);

  void remove(String sentinelId);
}
