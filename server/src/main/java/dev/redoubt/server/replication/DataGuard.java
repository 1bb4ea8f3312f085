package dev.redoubt.server.replication;

import dev.redoubt.protocol.config.Setting;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.replication.link.PrimaryLink;
import dev.redoubt.replication.link.ReplicaFeed;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.engine.Housekeeping;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses the commands that the node's role and the state of its links rule out. */
final class DataGuard implements Housekeeping.Job {
  private static final String READ_ONLY = "READONLY You can't write against a read only replica.";
  private static final String TOO_FEW = "NOREPLICAS Not enough good replicas to write.";
  private static final String STALE =
      "MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'.";

  private static final List<Setting<?>> DEPENDS_ON =
      List.of(
          NodeSettings.REPLICAOF,
          NodeSettings.REPLICA_READ_ONLY,
          NodeSettings.REPLICA_SERVE_STALE_DATA,
          NodeSettings.MIN_REPLICAS_TO_WRITE,
          NodeSettings.MIN_REPLICAS_MAX_LAG);

  private final Engine engine;
  private final Replication replication;
  private boolean isReplica;
  private boolean readOnly;
  private boolean servesStaleData;
  private int neededReplicas;
  private int maxLagSeconds;

  DataGuard(Engine engine, Replication replication) {
    this.engine = engine;
    this.replication = replication;
  }

  void start() {
    DEPENDS_ON.forEach(setting -> engine.settings().watch(setting, _ -> engine.run(this::reread)));
    engine.housekeeping().add(this);
  }

  @Override
  public boolean step() {
    engine.availability().refuseWrites(writeRefusal());
    engine.availability().refuseUnlessStale(isStale() ? STALE : null);
    return false;
  }

  boolean needsReplicas() {
    return neededReplicas > 0;
  }

  int goodReplicas() {
    if (replication.management().isManaged()) {
      return replication.management().goodReplicas();
    }
    int good = 0;
    for (ReplicaFeed feed : replication.feeds().all()) {
      boolean online = feed.phase() == ReplicaFeed.Phase.STREAMING;
      good += online && feed.silentSeconds() <= maxLagSeconds ? 1 : 0;
    }
    return good;
  }

  private void reread() {
    Settings settings = engine.settings();
    // The setting, unlike the link, is there before the first client is.
    isReplica = settings.get(NodeSettings.REPLICAOF).isPresent();
    readOnly = settings.get(NodeSettings.REPLICA_READ_ONLY);
    servesStaleData = settings.get(NodeSettings.REPLICA_SERVE_STALE_DATA);
    maxLagSeconds = settings.get(NodeSettings.MIN_REPLICAS_MAX_LAG);
    neededReplicas = NodeSettings.neededReplicas(settings);
    step();
  }

  private @Nullable String writeRefusal() {
    if (isReplica) {
      return readOnly ? READ_ONLY : null;
    }
    if (replication.management().isManaged()) {
      return replication.management().writeRefusal();
    }
    return needsReplicas() && goodReplicas() < neededReplicas ? TOO_FEW : null;
  }

  private boolean isStale() {
    if (!isReplica || servesStaleData) {
      return false;
    }
    PrimaryLink link = replication.link();
    return link == null || link.state() != PrimaryLink.State.CONNECTED;
  }
}
