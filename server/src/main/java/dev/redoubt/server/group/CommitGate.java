package dev.redoubt.server.group;

import dev.redoubt.replication.group.CommitPoint;
import dev.redoubt.server.engine.ReplyGate;

/** Lets a reply go once the commit point covers it. */
final class CommitGate implements ReplyGate {
  private final CommitPoint commitPoint;
  private volatile long highestAsked;

  CommitGate(CommitPoint commitPoint) {
    this.commitPoint = commitPoint;
  }

  /**
   * A reply may leave before its write reaches the backlog, so a joining replica has to be measured
   * against this as well. Any thread may ask.
   */
  long highestAsked() {
    return highestAsked;
  }

  @Override
  public boolean admits(long offset, long ranAtNanos) {
    // Noted first: whoever tightens the commit point then sees every offset that the old one
    // passed.
    if (offset > highestAsked) {
      highestAsked = offset;
    }
    return commitPoint.covers(offset, ranAtNanos);
  }
}
