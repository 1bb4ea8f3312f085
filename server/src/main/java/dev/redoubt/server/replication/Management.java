package dev.redoubt.server.replication;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.replication.group.LinkIdentity;
import dev.redoubt.replication.link.Allegiance;
import dev.redoubt.replication.link.ReplicaFeed;
import dev.redoubt.replication.link.ReplicaProfile;
import dev.redoubt.server.engine.CommandException;
import org.jspecify.annotations.Nullable;

/** The say that a node's group has in its role, its writes, and whom it follows and feeds. */
public interface Management {
  /** Whether the node's role is for sentinels to set, and not for its user. */
  boolean isManaged();

  /** Returns the error for a managed primary's writes, or null if they can commit. */
  @Nullable String writeRefusal();

  /** How many of a managed primary's replicas count toward {@code min-replicas-to-write}. */
  int goodReplicas();

  /**
   * Asks the sentinels for a planned failover.
   *
   * @param target null to leave the choice to them
   * @param timeoutMillis after which the request is withdrawn; 0 for the group's own limit
   * @throws CommandException if there cannot be one
   */
  void requestFailover(@Nullable Endpoint target, long timeoutMillis);

  boolean isFailingOver();

  void abortFailover();

  /** Whether sentinels will make a member of a node that replicates this one. */
  boolean enrolsReplicas();

  Allegiance allegiance(LinkIdentity identity);

  /**
   * Returns who is to hear a member's acknowledgements, or null for a replica outside any group.
   *
   * @throws CommandException if the replica may not be fed just now
   */
  ReplicaFeed.@Nullable Witness admit(ReplicaProfile replica, boolean fullSync);
}
