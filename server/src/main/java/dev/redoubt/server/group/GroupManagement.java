package dev.redoubt.server.group;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.replication.group.Duty;
import dev.redoubt.replication.group.LinkIdentity;
import dev.redoubt.replication.group.Membership;
import dev.redoubt.replication.group.ReplicaTicket;
import dev.redoubt.replication.link.Allegiance;
import dev.redoubt.replication.link.ReplicaFeed;
import dev.redoubt.replication.link.ReplicaProfile;
import dev.redoubt.server.config.CommitMode;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.replication.Management;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** Answers the data path's questions from the node's {@link Membership}, with the engine held. */
final class GroupManagement implements Management {
  private final Membership membership;
  private final Readiness readiness;
  private final ScheduledExecutorService timer;
  private @Nullable Future<?> failoverTimeout;

  GroupManagement(Membership membership, Readiness readiness, ScheduledExecutorService timer) {
    this.membership = membership;
    this.readiness = readiness;
    this.timer = timer;
  }

  /** Passes on the settings that the group acts on, now and whenever they change. */
  void follow(Settings settings) {
    settings.watch(
        NodeSettings.REPLICATION_COMMIT,
        mode -> membership.setAsynchronous(mode == CommitMode.ASYNC));
    settings.watch(NodeSettings.REPLICA_ANNOUNCED, listed -> membership.setUnlisted(!listed));
    for (var part : List.of(NodeSettings.REPLICA_ANNOUNCE_IP, NodeSettings.REPLICA_ANNOUNCE_PORT)) {
      settings.watch(
          part,
          _ ->
              membership.announce(
                  settings.get(NodeSettings.REPLICA_ANNOUNCE_IP),
                  settings.get(NodeSettings.REPLICA_ANNOUNCE_PORT)));
    }
    for (var part :
        List.of(NodeSettings.MIN_REPLICAS_TO_WRITE, NodeSettings.MIN_REPLICAS_MAX_LAG)) {
      settings.watch(part, _ -> readiness.setMinReplicas(NodeSettings.neededReplicas(settings)));
    }
  }

  @Override
  public boolean isManaged() {
    return readiness.isManaged();
  }

  @Override
  public @Nullable String writeRefusal() {
    return readiness.writeRefusal();
  }

  @Override
  public int goodReplicas() {
    return membership.goodReplicas();
  }

  @Override
  public void requestFailover(@Nullable Endpoint target, long timeoutMillis) {
    String complaint =
        switch (membership.requestFailover(target)) {
          case BEGUN -> null;
          case ALREADY_UNDER_WAY -> "already in progress.";
          case NOT_PRIMARY -> "is not valid when server is a replica.";
          case NO_MAJORITY -> "needs a majority of this node's sentinels, and none is in touch.";
          case NO_IN_SYNC_REPLICA ->
              target == null
                  ? "requires a replica that is in sync."
                  : "target HOST and PORT is not a replica that is in sync.";
        };
    if (complaint != null) {
      throw new CommandException("ERR FAILOVER " + complaint);
    }
    if (failoverTimeout != null) {
      failoverTimeout.cancel(false);
    }
    if (timeoutMillis > 0) {
      failoverTimeout = timer.schedule(membership::abortFailover, timeoutMillis, MILLISECONDS);
    }
  }

  @Override
  public boolean isFailingOver() {
    return membership.isFailingOver();
  }

  @Override
  public void abortFailover() {
    membership.abortFailover();
    if (membership.isFailingOver()) {
      throw new CommandException("ERR The sentinels have begun the failover, and will finish it.");
    }
  }

  @Override
  public boolean enrolsReplicas() {
    return membership.duty() instanceof Duty.Lead;
  }

  @Override
  public Allegiance allegiance(LinkIdentity identity) {
    return new Allegiance(identity, probe -> membership.grant(identity, probe));
  }

  @Override
  public ReplicaFeed.@Nullable Witness admit(ReplicaProfile replica, boolean fullSync) {
    LinkIdentity identity = replica.identity();
    if (identity == null) {
      if (membership.duty() instanceof Duty.Wait) {
        throw new CommandException("NOMASTERLINK This node is waiting for its role");
      }
      return null;
    }
    ReplicaTicket ticket = membership.admit(identity, replica.peerAddress(), fullSync);
    if (ticket == null) {
      throw new CommandException(
          "NOMASTERLINK This node is not that epoch's primary, or the replica has yet to leave"
              + " the in-sync set");
    }
    return (offset, leaseExpiry) -> membership.acknowledged(ticket, offset, leaseExpiry);
  }
}
