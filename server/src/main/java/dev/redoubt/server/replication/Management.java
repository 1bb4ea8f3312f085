package dev.redoubt.server.replication;

import dev.redoubt.replication.group.Duty;
import dev.redoubt.replication.group.LinkIdentity;
import dev.redoubt.replication.group.Membership;
import dev.redoubt.replication.group.ReplicaTicket;
import dev.redoubt.replication.link.Allegiance;
import dev.redoubt.replication.link.ReplicaFeed;
import dev.redoubt.replication.link.ReplicaProfile;
import dev.redoubt.server.engine.CommandException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The say that a node's group has in whom the node follows and feeds. */
public final class Management {
  private final Membership membership;
  private final Path stateFile;

  public Management(Membership membership, Path stateFile) {
    this.membership = membership;
    this.stateFile = stateFile;
  }

  /**
   * Returns the error for {@code REPLICAOF}, or null while the node's role is its user's to set.
   */
  @Nullable String roleChangeRefusal(boolean awaitsSentinels) {
    if (membership.duty() instanceof Duty.Unmanaged && !awaitsSentinels) {
      return null;
    }
    return "ERR Sentinels manage this node. Use SENTINEL FAILOVER to change the primary. To detach"
        + " the node, stop it, delete "
        + stateFile.getFileName()
        + " and start it with sentinel-managed no, at an address that they do not watch.";
  }

  Allegiance allegiance(LinkIdentity identity) {
    return new Allegiance(identity, probe -> membership.grant(identity, probe));
  }

  /**
   * Returns who is to hear a member's acknowledgements, or null for a replica outside any group.
   *
   * @throws CommandException if the replica may not be fed just now
   */
  ReplicaFeed.@Nullable Witness admit(ReplicaProfile replica, boolean fullSync) {
    LinkIdentity identity = replica.identity();
    if (identity == null) {
      if (membership.duty() instanceof Duty.Wait || membership.duty() instanceof Duty.Seek) {
        throw new CommandException("NOMASTERLINK This node is waiting for its role");
      }
      return null;
    }
    ReplicaTicket ticket = membership.admit(identity, replica.address(), fullSync);
    if (ticket == null) {
      throw new CommandException(
          "NOMASTERLINK This node is not that epoch's primary, or the replica has yet to leave"
              + " the in-sync set");
    }
    return (offset, leaseExpiry) -> membership.acknowledged(ticket, offset, leaseExpiry);
  }
}
