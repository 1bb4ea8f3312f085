package dev.redoubt.replication.group;

/**
 * Stands for one admitted connection of a replica. Only the newest ticket of a replica counts, so
 * that a late acknowledgement cannot vouch for data that the replica has since discarded.
 */
public final class ReplicaTicket {
  private final LinkIdentity identity;

  ReplicaTicket(LinkIdentity identity) {
    this.identity = identity;
  }

  public LinkIdentity identity() {
    return identity;
  }
}
