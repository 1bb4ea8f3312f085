package dev.redoubt.server.disk;

import static java.util.Objects.requireNonNull;

import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.config.Catalog;
import dev.redoubt.protocol.config.Setting;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.session.InfoReport;
import dev.redoubt.replication.log.Backlog;
import dev.redoubt.replication.log.ReplicationLog;
import dev.redoubt.server.config.DiskSettings;
import dev.redoubt.server.engine.Command;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.persistence.Snapshots;
import dev.redoubt.server.storage.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's files, as the rest of the node deals with them. */
public final class Disk {
  private static final Logger LOG = LoggerFactory.getLogger(Disk.class);
  private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** Less than this loads so quickly that clients are better kept waiting than turned away. */
  private static final long QUICK_LOAD_BYTES = 1024 * 1024;

  final Saver saver;
  final Rewriter rewriter;
  final Appender appender;
  final Home home;
  final Worker worker;
  private final Engine engine;
  private final Settings settings;
  private final WriteStream stream;
  private final Durability durability = new Durability();
  private final FullSyncFiles fullSync;
  private volatile @Nullable Startup startup;
  private long checkedAtNanos = System.nanoTime();
  private long loadedKeys;
  private boolean hasLoaded;

  /** Touches neither a file nor {@code stream}. */
  public Disk(Engine engine, Snapshots snapshots, WriteStream stream, Drive drive) {
    this.engine = engine;
    this.stream = stream;
    settings = engine.settings();
    home = new Home(drive, settings);
    worker = new Worker(engine.housekeeping()::wake);
    appender = new Appender(engine, drive, stream, durability, this::guardWrites);
    rewriter = new Rewriter(engine, snapshots, home, worker, appender, durability);
    saver = new Saver(engine, snapshots, home, worker, stream, appender::isUnderWay);
    fullSync = new FullSyncFiles(engine, stream, this);
    engine.info().add(InfoReport.Section.PERSISTENCE, this::describe);
  }

  /** Any thread may ask. */
  public Durability durability() {
    return durability;
  }

  public FullSyncFiles fullSync() {
    return fullSync;
  }

  /**
   * Claims the files and chooses among them. From now on the node is loading. It needs no engine
   * held, and nor do {@link #load} and {@link #close}.
   *
   * @return whether the load will be over in a moment
   * @throws StartupException if the user has something to mend
   */
  public boolean open() {
    durability.setLoading(true);
    durability.setOn(settings.get(DiskSettings.APPENDONLY));
    engine.run(() -> engine.availability().setLoading(true));
    try {
      Startup chosen = new Startup(engine, home, stream);
      startup = chosen;
      return chosen.bytes() < QUICK_LOAD_BYTES;
    } catch (IOException e) {
      throw new StartupException(
          "cannot use the files in " + home.dir + ": " + Drive.describe(e), e);
    }
  }

  /**
   * Loads the data, and then runs {@code takeRole} with the engine held, unless the node is
   * stopping.
   *
   * @throws StartupException if a file is damaged
   */
  public void load(Runnable takeRole) {
    Startup chosen = requireNonNull(startup);
    try {
      Startup.OpenLog log = chosen.load();
      durability.setLoadedLog(chosen.loadedLog());
      engine.run(
          () -> {
            beginServing(log);
            takeRole.run();
          });
    } catch (IOException e) {
      throw new StartupException("cannot load the data: " + Drive.describe(e), e);
    } catch (Loader.Abandoned e) {
      LOG.info("Stopped loading");
    }
  }

  private void beginServing(Startup.@Nullable OpenLog log) {
    startup = null;
    hasLoaded = true;
    loadedKeys = engine.keyspace().databases().stream().mapToLong(Database::size).sum();
    if (engine.stats().writes > 0) {
      engine.stats().reset();
      engine.commands().withSubcommands().forEach(Command::resetCounts);
    }
    saver.countAsSaved();
    engine.availability().setLoading(false);
    durability.setLoading(false);
    if (log != null) {
      rewriter.startAt(log.logBytes());
      appender.beginIn(log.file(), log.isEmpty());
      // The last run's mark must be overruled on disk before anything new is acknowledged.
      appender.syncNow();
      appender.noteListed();
    }
    appender.syncEverySecond(() -> saver.isSaving() || rewriter.isRewriting());
    engine.housekeeping().add(this::step);
    for (Setting<?> setting : Catalog.declaredIn(DiskSettings.class)) {
      settings.watch(setting, _ -> followSettingsSoon());
    }
  }

  /** The stream's next bytes, which are whole units. */
  public void append(long address, long length) {
    appender.append(address, length);
  }

  /** The stream's role, history or soundness has changed, and no byte has followed yet. */
  public void noteChange() {
    appender.mark();
  }

  /** A log that lacks a replica's own writes cannot go on. Writes wait for the next one. */
  public void leaveLogIfIncomplete() {
    if (stream.hasUnloggedWrites()) {
      rewriter.cancel();
      appender.suspend();
    }
  }

  /** Whether a node that is told no more than to stop saves a snapshot first. */
  public boolean savesOnShutdown() {
    return saver.hasRules();
  }

  /**
   * Keeps the engine until the log, and a snapshot if one is asked for, are on disk. Unloaded,
   * half-loaded or half-changed data is never saved.
   *
   * @return false if the snapshot could not be saved; the cause has been logged
   */
  public boolean secure(boolean saves) {
    engine.journal().flush();
    boolean isWhole =
        hasLoaded && !engine.availability().isLoading() && !engine.journal().isHalfWritten();
    if (isWhole) {
      var _ = completeLog();
    }
    appender.syncNow();
    return !isWhole || !saves || saver.saveNow() == null;
  }

  /** The stream has ended. */
  public void stop() {
    rewriter.cancel();
    appender.stop();
  }

  public void close() {
    worker.close();
    appender.close();
    try {
      home.release();
    } catch (IOException e) {
      LOG.warn("Could not give up the claim on the files: {}", Drive.describe(e));
    }
  }

  /** Replaces the data with what the snapshot or the log holds, which must be the same. */
  void reload(boolean fromLog) throws IOException {
    List<Path> files = fromLog ? requireNonNull(home.log()).files() : List.of(saver.target());
    Loader loader = new Loader(engine, Startup.sizeOf(files));
    engine.journal().setMuted(true);
    engine.availability().setLoading(true);
    engine.deleteAllData();
    if (fromLog) {
      loader.loadLog(files, new PlaceFinder(new ReplicationLog(new Backlog())));
    } else {
      var _ = loader.loadSnapshot(files.getFirst());
    }
    engine.availability().setLoading(false);
    engine.journal().setMuted(false);
  }

  /** Keeps the engine until the listed files hold all the data. Returns false if they cannot. */
  boolean completeLog() {
    followSettings();
    leaveLogIfIncomplete();
    if (durability.isOn() && !appender.isCurrent()) {
      rewriter.finish();
      if (appender.needsNewLog()) {
        rewriter.rewrite();
        rewriter.finish();
      }
    }
    engine.journal().flush();
    return appender.isCurrent();
  }

  private boolean step() {
    saver.settle();
    rewriter.settle();
    if (System.nanoTime() - checkedAtNanos >= CHECK_NANOS && !engine.isStopping()) {
      checkedAtNanos = System.nanoTime();
      appender.retry();
      rewriter.rewriteIfDue();
      saver.saveIfDue();
    }
    guardWrites();
    return false;
  }

  private void followSettingsSoon() {
    guardWrites();
    engine.housekeeping().once(this::followSettings);
  }

  private void followSettings() {
    engine.journal().flush();
    appender.followSettings();
    boolean on = settings.get(DiskSettings.APPENDONLY);
    if (on == durability.isOn()) {
      return;
    }
    LOG.info("The log is now {}", on ? "on" : "off");
    rewriter.cancel();
    durability.setOn(on);
    if (on) {
      stream.activateLog();
      rewriter.rewriteIfDue();
    } else {
      appender.turnOff();
    }
  }

  void guardWrites() {
    String failure = appender.failure();
    engine
        .availability()
        .refuseWritesForDisk(
            failure == null
                ? saver.writeRefusal()
                : "MISCONF Errors writing to the AOF file: " + failure);
  }

  private void describe(InfoReport.Fields fields) {
    boolean wanted = settings.get(DiskSettings.APPENDONLY);
    boolean beginning = wanted && !durability.isOn();
    fields.put("loading", engine.availability().isLoading());
    fields.put("async_loading", false);
    saver.describe(fields);
    fields.put("rdb_last_load_keys_loaded", loadedKeys);
    fields.put("aof_enabled", wanted);
    fields.put("aof_rewrite_in_progress", rewriter.isRewriting() || beginning);
    fields.put(
        "aof_rewrite_scheduled",
        wanted && appender.needsNewLog() && !rewriter.isRewriting() && !beginning);
    fields.put("aof_last_write_status", appender.failure() == null ? "ok" : "err");
    rewriter.describe(fields);
    if (wanted) {
      appender.describe(fields);
    }
    Startup loading = startup;
    if (loading != null) {
      loading.loader().describe(fields);
    }
  }
}
