package dev.redoubt.server.disk;

import dev.redoubt.replication.log.History;
import dev.redoubt.replication.log.ReplicationLog;
import dev.redoubt.server.engine.Engine;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What becomes of a replica's files while a full sync replaces its data. */
public final class FullSyncFiles {
  private static final Logger LOG = LoggerFactory.getLogger(FullSyncFiles.class);

  /** What the files held when a full sync began to replace the data. */
  private record Replaced(@Nullable History history, boolean hadData) {}

  private final Engine engine;
  private final WriteStream stream;
  private final Disk disk;
  private @Nullable Replaced replaced;

  FullSyncFiles(Engine engine, WriteStream stream, Disk disk) {
    this.engine = engine;
    this.stream = stream;
    this.disk = disk;
  }

  /** The data and its history are about to go. The files stay until a snapshot has loaded whole. */
  public void begin() {
    if (replaced == null) {
      ReplicationLog log = stream.log();
      boolean hasData =
          engine.keyspace().databases().stream().anyMatch(database -> database.size() > 0)
              || engine.keyspace().libraries().filter(all -> !all.sources().isEmpty()).isPresent();
      replaced = new Replaced(log.isActive() ? log.history() : null, hasData);
    }
    disk.rewriter.cancel();
    disk.appender.suspend();
    disk.rewriter.beginReceiving();
  }

  public void receive(ByteBuf bytes) {
    disk.rewriter.receive(bytes.nioBuffer());
  }

  /** What arrived is of no use, and another snapshot is to come. */
  public void drop() {
    disk.rewriter.cancel();
  }

  /**
   * The data is whole again.
   *
   * @param history where it comes from; null if the node gave up and is empty
   */
  public void end(@Nullable History history) {
    Replaced old = replaced;
    if (old == null) {
      return;
    }
    replaced = null;
    boolean related = old.history != null && history != null && history.isRelatedTo(old.history);
    if (old.hadData && !related && (disk.durability().isOn() || disk.saver.hasRules())) {
      var _ =
          disk.worker.submit(
              () -> {
                try {
                  disk.home.keepAllAside();
                } catch (IOException e) {
                  LOG.error("Cannot keep the old files aside: {}", Drive.describe(e));
                }
              });
    }
    disk.rewriter.endReceiving();
    disk.rewriter.rewriteIfDue();
    if (!disk.durability().isOn() && disk.saver.hasRules()) {
      disk.saver.saveThen(() -> {});
    }
  }
}
