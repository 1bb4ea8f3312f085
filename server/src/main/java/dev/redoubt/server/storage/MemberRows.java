package dev.redoubt.server.storage;

/** The rows of a set or a sorted set, which algebra takes a batch at a time. */
interface MemberRows extends Rows {
  /**
   * Adds about {@code count} names to an empty batch, in the order of {@link #forEach}, and returns
   * the position to go on from. A walk begins and ends with position 0.
   */
  long list(long position, int count, MemberBatch batch);

  /** Tells each member of a batch what {@link #find} gives for it. */
  default void match(MemberBatch batch) {
    for (int i = 0; i < batch.size(); i++) {
      batch.setMatch(i, find(batch.member(i)));
    }
  }
}
