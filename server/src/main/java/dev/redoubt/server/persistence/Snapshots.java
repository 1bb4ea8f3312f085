package dev.redoubt.server.persistence;

import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.replication.link.SnapshotSource;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.config.RdbDialect;
import dev.redoubt.server.engine.Courtesy;
import dev.redoubt.server.engine.Engine;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Gives a snapshot to each file and replica that asks, one at a time, as background work. */
public final class Snapshots {
  /** Its methods run with the engine held, one straight after the other. */
  public interface Taker {
    /** One that has lost interest, or cannot use this moment, is dropped from the queue. */
    default boolean isWaiting() {
      return true;
    }

    /** Whether it takes the bytes at a pace that this node has no say in. */
    default boolean isRemote() {
      return false;
    }

    /** Whether clients are waiting for it, so that it must not queue behind a slow replica. */
    default boolean isUrgent() {
      return false;
    }

    default RdbDialect dialect(RdbDialect configured) {
      return configured;
    }

    /** The file's auxiliary fields, in ASCII. */
    Map<String, String> notes();

    /**
     * The snapshot is of this moment, and the log can be read from here on. Another thread must
     * drain or close {@code source}, without needing the engine.
     */
    void take(SnapshotSource source);
  }

  private static final long WAIT_FOR_TAKER_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

  private final Engine engine;
  private final Courtesy courtesy;
  private final Queue<Taker> waiting = new ArrayDeque<>();
  private @Nullable RdbStream running;
  private boolean runsForRemote;

  public Snapshots(Engine engine) {
    this.engine = engine;
    courtesy = Courtesy.ofSnapshots(engine);
    engine.housekeeping().add(this::stepInBackground);
  }

  public void request(Taker taker) {
    waiting.add(taker);
    engine.housekeeping().wake();
  }

  /**
   * Keeps the engine until every snapshot for a file has been made. The last bytes may still be on
   * their way. Nothing may have been written in this unit of the log.
   */
  public void finishFiles() {
    while ((running != null && !runsForRemote) || !waiting.stream().allMatch(Taker::isRemote)) {
      if (!step(true)) {
        LockSupport.parkNanos(WAIT_FOR_TAKER_NANOS);
      }
    }
  }

  /** Whether writes have keys saved faster than the disk takes them, and so should wait. */
  public boolean isBehind() {
    return running != null && running.isSwamped();
  }

  private boolean stepInBackground() {
    return running == null ? step(false) : courtesy.takeTurn(() -> step(false));
  }

  private boolean step(boolean engineWaits) {
    if (running != null) {
      if (runsForRemote && (engineWaits || waiting.stream().anyMatch(Taker::isUrgent))) {
        running.hurry();
      }
      boolean more = running.advance();
      if (!running.isWritten()) {
        return more;
      }
      running = null;
    }
    Taker next = waiting.poll();
    if (next != null && next.isWaiting()) {
      engine.journal().restart();
      running =
          new RdbStream(
              engine.keyspace(), optionsFor(next), next.notes(), engine.housekeeping()::wake);
      runsForRemote = next.isRemote();
      next.take(running);
    }
    return next != null;
  }

  private RdbStream.Options optionsFor(Taker taker) {
    Settings settings = engine.settings();
    return new RdbStream.Options(
        taker.dialect(settings.get(NodeSettings.RDB_DIALECT)),
        settings.get(NodeSettings.RDB_COMPRESSION),
        settings.get(NodeSettings.RDB_CHECKSUM),
        settings.get(CommonSettings.DIR));
  }
}
