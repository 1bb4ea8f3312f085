package dev.redoubt.server.replication;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.replication.group.LinkIdentity;
import dev.redoubt.replication.link.Allegiance;
import dev.redoubt.replication.link.LinkSettings;
import dev.redoubt.replication.link.LinkThread;
import dev.redoubt.replication.link.PrimaryLink;
import dev.redoubt.replication.link.ReplicaFeed;
import dev.redoubt.replication.log.History;
import dev.redoubt.replication.log.ReplicationLog;
import dev.redoubt.server.config.DiskSettings;
import dev.redoubt.server.config.MemorySettings;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.disk.Disk;
import dev.redoubt.server.disk.Drive;
import dev.redoubt.server.disk.Durability;
import dev.redoubt.server.disk.WriteStream;
import dev.redoubt.server.engine.Availability;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.persistence.Snapshots;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's role: a primary, or the replica of one.
 *
 * <pre>
 * primary:  commands -> journal -------> log -> {@link Feeds} -> replicas
 * replica:  link -> {@link Upstream} -> {@link Replay} -> log -> {@link Feeds} -> its own replicas
 * </pre>
 *
 * <p>Either way the log ends exactly where the data stands whenever the engine is free. A change of
 * role applies writes, so it must not be made from within a command.
 */
public final class Replication {
  private static final Logger LOG = LoggerFactory.getLogger(Replication.class);

  /** The next snapshot is likely to fail too, and each one costs the primary. */
  private static final Duration PAUSE_AFTER_BAD_DATA = Duration.ofSeconds(5);

  private static final String MANAGED =
      "ERR Sentinels manage this node. Use SENTINEL FAILOVER to change the primary, or DETACH to"
          + " take the node out of its group.";

  private final Engine engine;
  private final Settings settings;
  private final LinkSettings linkSettings;
  private final LinkThread linkThread = new LinkThread();
  private final Recorder recorder;
  private final ReplicationLog log;
  private final Durability durability;
  private final Retention retention;
  private final Replay replay;
  private final Feeds feeds;
  private final Handover handover;
  private final List<Runnable> afterLoading = new ArrayList<>();
  private final DataGuard guard;
  private volatile @Nullable Upstream upstream;
  private @Nullable Management management;

  /** Declares the commands. It needs no engine held, and nor do {@link #start} and closing. */
  public Replication(Engine engine, Snapshots snapshots, Drive drive) {
    this.engine = engine;
    settings = engine.settings();
    recorder = new Recorder(engine, snapshots, drive);
    log = recorder.log();
    durability = recorder.disk().durability();
    retention = new Retention(log.backlog());
    linkSettings = new NodeLinkSettings(settings, durability, engine.gate().outbound());
    replay = recorder.replay();
    Waits waits = new Waits(engine);
    feeds =
        new Feeds(engine, snapshots, log, linkThread, linkSettings, replay, waits::noteProgress);
    engine.housekeeping().add(feeds::pingIfDue);
    engine.housekeeping().add(() -> waits.step(feeds));
    engine.housekeeping().add(this::updateRetention);
    durability.onSynced(waits::noteProgress);
    durability.onSynced(this::acknowledge);
    settings.watch(
        NodeSettings.REPL_BACKLOG_SIZE, bytes -> engine.run(() -> retention.choose(bytes)));
    settings.watch(
        NodeSettings.REPLICAOF,
        primary -> engine.run(() -> engine.availability().setOwnsExpiry(primary.isEmpty())));
    settings.watch(MemorySettings.MAXMEMORY, bytes -> engine.run(() -> retention.fitInto(bytes)));
    handover = new Handover(engine, this);
    guard = new DataGuard(engine, this);
    new RoleCommands(this).declare(engine.commands());
    new WaitCommands(this, waits).declare(engine.commands());
    new FailoverCommand(this, handover).declare(engine.commands());
    new SyncCommands(this).declare(engine.commands());
    ReplicationInfo.declare(engine, this, guard);
  }

  /** Must be called before the first client connects. */
  public void submitTo(Management management) {
    this.management = management;
    guard.start();
  }

  /** Takes on the role that the settings give. The node's port must be known by now. */
  public void start() {
    settings
        .get(NodeSettings.REPLICAOF)
        .ifPresent(primary -> engine.run(() -> whenLoaded(() -> follow(primary))));
  }

  /** Runs {@code action} once the files have been loaded, which may be now. */
  public void whenLoaded(Runnable action) {
    if (durability.isLoading()) {
      afterLoading.add(action);
    } else {
      action.run();
    }
  }

  /** The files have been loaded. A node that nobody has other plans for is a primary. */
  public void endLoading() {
    if (settings.get(NodeSettings.REPLICAOF).isEmpty() && roleChangeRefusal() == null) {
      lead();
    }
    afterLoading.forEach(Runnable::run);
    afterLoading.clear();
  }

  public Disk disk() {
    return recorder.disk();
  }

  /** Any thread may ask. */
  public ReplicationLog log() {
    return log;
  }

  /** Any thread may ask. */
  public Feeds feeds() {
    return feeds;
  }

  /** Any thread may ask. */
  public Durability durability() {
    return durability;
  }

  public LinkThread linkThread() {
    return linkThread;
  }

  long backlogBytes() {
    return retention.keptBytes();
  }

  Handover handover() {
    return handover;
  }

  Management management() {
    return requireNonNull(management);
  }

  @Nullable String roleChangeRefusal() {
    if (durability.isLoading()) {
      return Availability.LOADING;
    }
    return management().isManaged() ? MANAGED : null;
  }

  /** Null on a primary. Any thread may ask. */
  public @Nullable PrimaryLink link() {
    Upstream current = upstream;
    return current == null ? null : current.link();
  }

  /** As clients are told it: a link is not up before its primary is listed among them. */
  public PrimaryLink.State stateOf(PrimaryLink link) {
    PrimaryLink.State state = link.state();
    boolean early = state == PrimaryLink.State.CONNECTED && !replay.isListed();
    return early ? PrimaryLink.State.HANDSHAKE : state;
  }

  /** How much of the stream the data reflects. */
  long offset() {
    engine.journal().flush();
    return log.backlog().end();
  }

  /**
   * Becomes a primary, having applied all that the old one was told had arrived. It takes a new id
   * even after a restart, since replicas may hold writes that its files have lost.
   */
  public void lead() {
    if (recorder.role() == WriteStream.Role.PRIMARY) {
      return;
    }
    boolean startsAlone = recorder.role() == WriteStream.Role.NONE && roleChangeRefusal() == null;
    stopFollowing();
    disk().leaveLogIfIncomplete();
    if (replay.hasDiverged() || recorder.hasUnloggedWrites()) {
      // One more id in between keeps the old primary's other replicas from resuming.
      feeds.branch(History.randomId());
    }
    replay.forgetDivergence();
    engine.availability().setLoading(false);
    feeds.branch(History.randomId());
    recorder.lead();
    disk().fullSync().end(null);
    settings.set(NodeSettings.REPLICAOF, Optional.empty());
    if (!startsAlone) {
      LOG.info("Now a primary, at offset {}", log.backlog().end());
    }
  }

  /** Makes a replica's position final: it applies what it has acknowledged, and takes no more. */
  public void standStill() {
    if (upstream != null) {
      upstream.close();
    }
  }

  /** Becomes a replica. The data stays until the primary says that it must be replaced. */
  void follow(Endpoint primary) {
    follow(primary, null, Duration.ZERO);
  }

  /**
   * Becomes a replica at once, and connects after a delay.
   *
   * @param identity null unless this node is a member of a group
   */
  public void follow(Endpoint primary, @Nullable LinkIdentity identity, Duration delay) {
    Allegiance allegiance = identity == null ? null : management().allegiance(identity);
    stopFollowing();
    recorder.follow();
    engine.blocking().failAll(Waits.DEMOTED);
    upstream =
        new Upstream(
            engine,
            recorder,
            feeds,
            delay,
            PAUSE_AFTER_BAD_DATA,
            identity != null,
            held ->
                new PrimaryLink(
                    linkThread,
                    linkSettings,
                    primary,
                    allegiance,
                    held,
                    handover.isPromoting(),
                    engine.housekeeping()::wake));
    settings.set(NodeSettings.REPLICAOF, Optional.of(primary));
    LOG.info("Now a replica of {}", primary);
  }

  /** Makes a primary log its writes from now on, if it does not already. */
  public void activateLog() {
    recorder.activateLog();
  }

  /** Whether a replica that is being fed has yet to acknowledge the end of the log. */
  public boolean hasLaggingReplicas() {
    long end = offset();
    return feeds.all().stream()
        .anyMatch(feed -> feed.phase() == ReplicaFeed.Phase.STREAMING && feed.acknowledged() < end);
  }

  public void askForAcknowledgements() {
    feeds.askForAcknowledgements();
  }

  /** Their snapshots would keep a last save waiting. */
  public void dropSyncingReplicas() {
    feeds.all().stream()
        .filter(feed -> feed.phase() != ReplicaFeed.Phase.STREAMING)
        .forEach(feed -> feed.close("this node is stopping"));
  }

  /**
   * Ends the stream and the files, when no client is left.
   *
   * @param secures whether to wait for the replicas and to save, which SHUTDOWN has done already
   */
  public void close(boolean secures) {
    if (secures) {
      letReplicasCatchUp();
    }
    engine.run(
        () -> {
          stopFollowing();
          engine.journal().detach();
          feeds.closeAll("this node is stopping");
          if (secures) {
            disk().secure(disk().savesOnShutdown());
          }
          disk().stop();
          log.deactivate();
          replay.release();
        });
    disk().close();
    linkThread.close();
  }

  /** Without sentinels, replies have left for writes that may still be on their way. */
  private void letReplicasCatchUp() {
    long patience = TimeUnit.SECONDS.toNanos(settings.get(DiskSettings.SHUTDOWN_TIMEOUT));
    long deadline = System.nanoTime() + patience;
    while (engine.call(this::hasLaggingReplicas) && System.nanoTime() - deadline < 0) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
    }
  }

  private boolean updateRetention() {
    retention.update(System.nanoTime(), feeds.all().size() + (upstream == null ? 0 : 1));
    return false;
  }

  private void acknowledge() {
    PrimaryLink link = link();
    if (link != null) {
      link.acknowledge();
    }
  }

  private void stopFollowing() {
    if (upstream != null) {
      upstream.close();
      upstream = null;
    }
  }
}
