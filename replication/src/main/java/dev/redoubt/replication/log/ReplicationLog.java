package dev.redoubt.replication.log;

import org.jspecify.annotations.Nullable;

/**
 * A node's place in the stream of writes.
 *
 * <p>A log that is <em>active</em> describes the node's data exactly, so every write must be
 * appended to it. An inactive one describes nothing: the node has never had a replica, or is
 * between two datasets. It costs nothing, and nobody can resume from it.
 */
public final class ReplicationLog {
  private final Backlog backlog;
  private volatile History history = new History(History.randomId(), null);
  private volatile boolean active;

  public ReplicationLog(Backlog backlog) {
    this.backlog = backlog;
  }

  public Backlog backlog() {
    return backlog;
  }

  public History history() {
    return history;
  }

  public boolean isActive() {
    return active;
  }

  public Position position() {
    return new Position(history.id(), backlog.end());
  }

  /** Makes the data as it is now the start of a new history. */
  public void activate() {
    activateAt(new Position(History.randomId(), 0));
  }

  /** The data is being thrown away. */
  public void deactivate() {
    active = false;
    restartAt(new Position(History.randomId(), 0));
  }

  /** The data is now a whole snapshot of another node. */
  public void activateAt(Position position) {
    restartAt(position);
    active = true;
  }

  /** The data is what a file held at this place. Nothing may be written under its id anew. */
  public void restore(History restored, long offset) {
    activateAt(new Position(restored.id(), offset));
    history = restored;
  }

  /**
   * What follows is written by another primary: this node once promoted, or its new primary.
   * Readers get none of it, since they would file it under the old id.
   */
  public void continueAs(String historyId) {
    backlog.closeCursors();
    if (active) {
      history = history.branch(historyId, backlog.end());
    }
  }

  /** Returns null if a replica at {@code position} needs a full sync. */
  public Backlog.@Nullable Cursor resumeFrom(Position position) {
    return active && history.includes(position) ? backlog.open(position.offset()) : null;
  }

  private void restartAt(Position position) {
    history = new History(position.historyId(), null);
    backlog.restartAt(position.offset());
  }
}
