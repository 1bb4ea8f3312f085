package dev.redoubt.server.replication;

import static java.util.Objects.requireNonNull;

import dev.redoubt.replication.link.Delivery;
import dev.redoubt.replication.link.PrimaryLink;
import dev.redoubt.replication.log.Position;
import dev.redoubt.replication.log.ReplicationLog;
import dev.redoubt.server.disk.Bookmark;
import dev.redoubt.server.disk.Disk;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.engine.Housekeeping;
import dev.redoubt.server.persistence.RdbException;
import dev.redoubt.server.persistence.RdbReader;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows one primary: acts on what the link delivers, as background work of the engine.
 *
 * <p>From the first byte of a snapshot until one has been loaded whole, the log is inactive and
 * clients are told that the node is loading. What a failed load had stored is thrown away. Nothing
 * else discards data or its position, because a primary sends a snapshot only to a node that has
 * left the in-sync set.
 */
final class Upstream implements Housekeeping.Job {
  private static final Logger LOG = LoggerFactory.getLogger(Upstream.class);

  private final Engine engine;
  private final ReplicationLog log;
  private final Feeds feeds;
  private final Replay replay;
  private final Disk disk;
  private final Duration pauseAfterBadData;
  private final boolean isMember;
  private final Function<@Nullable Position, PrimaryLink> linkFrom;
  private volatile PrimaryLink link;
  private @Nullable RdbReader load;

  /** Whether the link was closed after a failed write, and is to be replaced once it is empty. */
  private boolean draining;

  /**
   * Starts to follow.
   *
   * @param isMember whether the node may be promoted, and so must not go on after a failed write
   * @param linkFrom makes a link that asks to resume from a position, or for a full sync
   */
  Upstream(
      Engine engine,
      Recorder recorder,
      Feeds feeds,
      Duration delay,
      Duration pauseAfterBadData,
      boolean isMember,
      Function<@Nullable Position, PrimaryLink> linkFrom) {
    this.engine = engine;
    this.log = recorder.log();
    this.disk = recorder.disk();
    this.feeds = feeds;
    this.replay = recorder.replay();
    this.pauseAfterBadData = pauseAfterBadData;
    this.isMember = isMember;
    this.linkFrom = linkFrom;
    link = linkFrom.apply(log.isActive() && !needsRepair() ? log.position() : null);
    link.start(delay);
    engine.housekeeping().add(this);
  }

  PrimaryLink link() {
    return link;
  }

  /** Stops receiving, and applies all that was received but for an unfinished command. */
  void close() {
    // A step that meets bad data replaces the link.
    do {
      link.close();
    } while (step());
    abandonLoad();
    replay.discardUnfinished();
    engine.housekeeping().remove(this);
  }

  @Override
  public boolean step() {
    Delivery delivery = link.poll();
    if (delivery == null && draining) {
      abandonLoad();
      askForSnapshot();
      return true;
    }
    if (delivery == null) {
      replay.listWhileConnected(link);
      return false;
    }
    try {
      actOn(delivery);
    } catch (RdbException e) {
      startOver("its snapshot cannot be loaded: " + e.getMessage());
    } finally {
      delivery.release();
    }
    return true;
  }

  private void actOn(Delivery delivery) {
    switch (delivery) {
      case Delivery.SnapshotBegan _ -> beginLoad();
      case Delivery.SnapshotBytes(ByteBuf bytes) -> continueLoad(bytes);
      case Delivery.SnapshotBroke _ -> abandonLoad();
      case Delivery.SnapshotEnded(Position position, Runnable onLoaded) -> {
        finishLoad(position);
        onLoaded.run();
      }
      case Delivery.Resumed(String historyId) -> {
        if (!historyId.equals(log.history().id())) {
          feeds.branch(historyId);
          disk.noteChange();
        }
        replay.admitClient(link);
      }
      case Delivery.Writes(ByteBuf bytes) -> {
        if (!replay.apply(link, bytes)) {
          startOver("its stream of writes is malformed");
        } else if (needsRepair()) {
          // What was acknowledged is still applied, and kept until the snapshot begins.
          draining = true;
          link.close();
        }
      }
    }
  }

  private void beginLoad() {
    disk.fullSync().begin();
    forgetHistory();
    engine.availability().setLoading(true);
    engine.deleteAllData();
    load = new RdbReader(engine.keyspace());
  }

  private void continueLoad(ByteBuf bytes) {
    requireNonNull(load).read(bytes.memoryAddress() + bytes.readerIndex(), bytes.readableBytes());
    disk.fullSync().receive(bytes);
  }

  private void finishLoad(Position position) {
    RdbReader finished = requireNonNull(load);
    finished.finish();
    replay.select(Bookmark.databaseIn(finished::note));
    Bookmark noted = Bookmark.in(finished::note);
    finished.release();
    load = null;
    log.activateAt(position);
    engine.availability().setLoading(false);
    disk.fullSync().end(noted == null ? log.history() : noted.history());
    LOG.info("Loaded the snapshot of the primary {}", link.primary());
  }

  private void abandonLoad() {
    if (load != null) {
      load.release();
      load = null;
      disk.fullSync().drop();
      engine.deleteAllData();
    }
  }

  private void startOver(String reason) {
    LOG.error("Cannot follow the primary {}: {}", link.primary(), reason);
    link.close();
    for (Delivery unused = link.poll(); unused != null; unused = link.poll()) {
      unused.release();
    }
    abandonLoad();
    replay.discardUnfinished();
    askForSnapshot();
  }

  private boolean needsRepair() {
    return isMember && replay.hasDiverged();
  }

  private void askForSnapshot() {
    draining = false;
    link = linkFrom.apply(null);
    link.start(pauseAfterBadData);
  }

  private void forgetHistory() {
    feeds.closeAll("this node needs a full sync itself");
    log.deactivate();
    replay.forgetDivergence();
    replay.discardUnfinished();
  }
}
