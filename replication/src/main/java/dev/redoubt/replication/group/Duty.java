package dev.redoubt.replication.group;

import dev.redoubt.protocol.Endpoint;

/** What a node's data path must be doing. */
public sealed interface Duty {
  /** Do as {@code replicaof} says: no sentinel manages this node. */
  record Unmanaged() implements Duty {}

  /** Take no write, feed no replica and follow no primary. */
  record Wait() implements Duty {}

  /** Replicate the primary, if it accepts this identity. */
  record Follow(Endpoint primary, LinkIdentity identity) implements Duty {}

  /** Take writes, and hold each reply until the commit point covers it. */
  record Lead(CommitPoint commitPoint) implements Duty {}

  /** Remain the primary, but add nothing to the log. */
  record Drain(CommitPoint commitPoint) implements Duty {}
}
