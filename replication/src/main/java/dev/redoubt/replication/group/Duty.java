package dev.redoubt.replication.group;

import dev.redoubt.protocol.Endpoint;

/** What a node's data path must be doing. */
public sealed interface Duty {
  /**
   * Whether the data path would have nothing to change. This is not {@code equals} because the JVM
   * takes milliseconds to link a record's, and would do so in the middle of the first failover.
   */
  default boolean isSameAs(Duty other) {
    return getClass() == other.getClass();
  }

  /** Do as {@code replicaof} says: no sentinel manages this node, or it has been detached. */
  record Unmanaged() implements Duty {}

  /** Take no write, feed no replica and follow no primary. */
  record Wait() implements Duty {}

  /**
   * As {@link Wait}, but ask another member for data. It will refuse, and tell the sentinels, which
   * may have lost this node's address.
   */
  record Seek(Endpoint member, LinkIdentity identity) implements Duty {
    @Override
    public boolean isSameAs(Duty other) {
      return other instanceof Seek that && member.equals(that.member);
    }
  }

  /**
   * Replicate the primary, if it accepts this identity.
   *
   * @param awaited whether the primary's writes are waiting for this node
   */
  record Follow(Endpoint primary, LinkIdentity identity, boolean awaited) implements Duty {
    @Override
    public boolean isSameAs(Duty other) {
      return other instanceof Follow that
          && primary.host().equals(that.primary.host())
          && primary.port() == that.primary.port()
          && identity.epoch() == that.identity.epoch()
          && identity.promotable() == that.identity.promotable();
    }
  }

  /** Take writes, and hold each reply until the commit point covers it. */
  record Lead(CommitPoint commitPoint) implements Duty {}

  /** Remain the primary, but add nothing to the log. */
  record Drain(CommitPoint commitPoint) implements Duty {}
}
