package dev.redoubt.server.storage;

import dev.redoubt.server.storage.tree.Element;

/**
 * A set or a sorted set, to be read through a {@link MemberBatch} until the next write. The members
 * of a set have the score 1.
 */
public final class Members {
  final MemberRows rows;
  private final boolean isScored;

  Members(MemberRows rows, boolean isScored) {
    this.rows = rows;
    this.isScored = isScored;
  }

  public long size() {
    return rows.size();
  }

  double score(long row) {
    return isScored ? Element.score(row) : 1;
  }
}
