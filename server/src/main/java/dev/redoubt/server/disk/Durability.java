package dev.redoubt.server.disk;

import dev.redoubt.replication.group.LoadedLog;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** What the rest of the node may know of the append-only log. Any thread may ask. */
public final class Durability {
  /** The {@link #syncedOffset} while the log on disk does not describe the data. */
  public static final long NOTHING = -1;

  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile boolean on;
  private volatile long syncedOffset = NOTHING;
  private volatile boolean loading;
  private volatile LoadedLog loadedLog = LoadedLog.DOUBTFUL;

  /** Whether writes are being logged. While they are, a primary's replication log is active. */
  public boolean isOn() {
    return on;
  }

  /** The replication offset up to which the log would survive a loss of power. */
  public long syncedOffset() {
    return syncedOffset;
  }

  /**
   * {@code listener} runs whenever {@link #syncedOffset} changes, with the engine held but perhaps
   * reserved by a long command. It must not block.
   */
  public void onSynced(Runnable listener) {
    listeners.add(listener);
  }

  /** Whether the node is still reading its files. Until then its position means nothing. */
  public boolean isLoading() {
    return loading;
  }

  /** How far the files that were loaded at start-up hold all that this node had acknowledged. */
  public LoadedLog loadedLog() {
    return loadedLog;
  }

  boolean wasComplete() {
    return loadedLog != LoadedLog.DOUBTFUL;
  }

  void setOn(boolean on) {
    this.on = on;
  }

  void setSyncedOffset(long offset) {
    if (offset != syncedOffset) {
      syncedOffset = offset;
      listeners.forEach(Runnable::run);
    }
  }

  void setLoading(boolean loading) {
    this.loading = loading;
  }

  void setLoadedLog(LoadedLog loadedLog) {
    this.loadedLog = loadedLog;
  }
}
