package dev.redoubt.server.disk;

import dev.redoubt.replication.log.ReplicationLog;

/** The node's stream of writes, which the log is a copy of and a snapshot is a place in. */
public interface WriteStream {
  enum Role {
    /** The node has done nothing since it loaded its files. */
    NONE,
    PRIMARY,
    REPLICA
  }

  Role role();

  ReplicationLog log();

  /** Makes a primary log its writes from now on, if it does not already. */
  void activateLog();

  /** The database that a replica's stream has selected. A primary's selects anew when asked. */
  int selectedDatabase();

  void select(int database);

  /** Whether a primary's write has failed here, so that the data is not what the log describes. */
  boolean hasDiverged();

  /** Whether clients have written to this replica, which only a snapshot can keep. */
  boolean hasUnloggedWrites();
}
