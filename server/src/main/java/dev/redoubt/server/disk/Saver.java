package dev.redoubt.server.disk;

import static java.util.Objects.requireNonNull;

import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.session.InfoReport;
import dev.redoubt.replication.link.SnapshotSource;
import dev.redoubt.server.config.DiskSettings;
import dev.redoubt.server.config.SaveRule;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.persistence.Snapshots;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Saves snapshots under {@code dbfilename}: on request, by the rules, and again after a failure.
 */
final class Saver {
  private static final Logger LOG = LoggerFactory.getLogger(Saver.class);
  private static final Duration LONGEST_RETRY = Duration.ofSeconds(5);
  private static final String REFUSAL =
      "MISCONF Redis is configured to save RDB snapshots, but it's currently unable to persist to"
          + " disk. Commands that may modify the data set are disabled, because this instance is"
          + " configured to report errors during writes if RDB snapshotting fails"
          + " (stop-writes-on-bgsave-error option). Please check the Redis logs for details about"
          + " the RDB error.";

  private final Engine engine;
  private final Settings settings;
  private final Snapshots snapshots;
  private final Home home;
  private final Worker worker;
  private final WriteStream stream;
  private final BooleanSupplier logIsCurrent;
  private final Deque<Save> saves = new ArrayDeque<>();
  private final Runs runs = new Runs();
  private long savedAtSeconds = Instant.now().getEpochSecond();
  private long savedAtNanos = System.nanoTime();
  private long savedWrites;

  Saver(
      Engine engine,
      Snapshots snapshots,
      Home home,
      Worker worker,
      WriteStream stream,
      BooleanSupplier logIsCurrent) {
    this.engine = engine;
    this.settings = engine.settings();
    this.snapshots = snapshots;
    this.home = home;
    this.worker = worker;
    this.stream = stream;
    this.logIsCurrent = logIsCurrent;
  }

  boolean hasRules() {
    return !settings.get(DiskSettings.SAVE).isEmpty();
  }

  Path target() {
    return settings.get(CommonSettings.DIR).resolve(settings.get(DiskSettings.DBFILENAME));
  }

  /** A save that follows a flush or a full sync is one that clients did not ask for or see. */
  boolean isSaving() {
    return saves.stream().anyMatch(save -> save.shown);
  }

  long savedAtSeconds() {
    return savedAtSeconds;
  }

  void countAsSaved() {
    savedWrites = engine.stats().writes;
  }

  void saveInBackground() {
    request().shown = true;
  }

  /** Saves unseen, and then runs {@code next} whatever the outcome. */
  void saveThen(Runnable next) {
    request().next.add(next);
  }

  /** Keeps the engine until the file is on disk. Returns null, or why it failed. */
  @Nullable String saveNow() {
    Save save = request();
    snapshots.finishFiles();
    saves.forEach(earlier -> requireNonNull(earlier.outcome).join());
    settle();
    return requireNonNull(save.outcome).join();
  }

  /** Takes note of the saves that have ended. */
  void settle() {
    for (Save save; (save = saves.peek()) != null && save.isDone(); ) {
      saves.remove().end();
    }
  }

  void saveIfDue() {
    if (!saves.isEmpty() || engine.availability().isLoading() || !runs.mayRetry(LONGEST_RETRY)) {
      return;
    }
    long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - savedAtNanos);
    for (SaveRule rule : settings.get(DiskSettings.SAVE)) {
      if (runs.hasFailed() || (seconds >= rule.seconds() && changes() >= rule.changes())) {
        saveInBackground();
        return;
      }
    }
  }

  @Nullable String writeRefusal() {
    return runs.hasFailed() && hasRules() && settings.get(DiskSettings.STOP_WRITES_ON_BGSAVE_ERROR)
        ? REFUSAL
        : null;
  }

  void describe(InfoReport.Fields fields) {
    fields.put("rdb_changes_since_last_save", changes());
    fields.put("rdb_bgsave_in_progress", isSaving());
    fields.put("rdb_last_save_time", savedAtSeconds);
    fields.put("rdb_last_bgsave_status", runs.hasFailed() ? "err" : "ok");
    fields.put("rdb_last_bgsave_time_sec", runs.lastSeconds());
    fields.put("rdb_current_bgsave_time_sec", isSaving() ? runs.currentSeconds() : -1);
    fields.put("rdb_saves", runs.count());
    fields.put("rdb_saves_consecutive_failures", runs.failuresInARow());
  }

  private long changes() {
    return engine.stats().writes - savedWrites;
  }

  /** One that has yet to begin serves every request so far. */
  private Save request() {
    Save last = saves.peekLast();
    if (last != null && last.outcome == null) {
      return last;
    }
    Save save = new Save();
    saves.add(save);
    runs.begin();
    snapshots.request(save);
    return save;
  }

  private void write(SnapshotSource source, Path target, boolean logWasCurrent) throws IOException {
    Path draft = Home.draftOf(target);
    try (FileClaim _ = home.claimForSaving(target)) {
      try (BulkFile file = new BulkFile(home.drive, draft, home.drive.open(draft, 0))) {
        worker.drain(source, file);
        home.publishSnapshot(target, logWasCurrent);
      } finally {
        home.drive.discard(null, draft);
      }
    } finally {
      source.close();
    }
  }

  private final class Save implements Snapshots.Taker {
    final List<Runnable> next = new ArrayList<>();
    @Nullable CompletableFuture<@Nullable String> outcome;
    boolean shown;
    private @Nullable Path file;
    private long writes;

    /** Half of a load or of a script must never replace a whole snapshot. */
    @Override
    public boolean isWaiting() {
      if (engine.availability().isLoading() || engine.journal().isHalfWritten()) {
        outcome = CompletableFuture.completedFuture("the data is not whole");
      }
      return outcome == null;
    }

    @Override
    public boolean isUrgent() {
      return !next.isEmpty();
    }

    @Override
    public Map<String, String> notes() {
      Map<String, String> notes = Bookmark.notes(stream);
      notes.put("ctime", Long.toString(Instant.now().getEpochSecond()));
      return notes;
    }

    @Override
    public void take(SnapshotSource source) {
      Path target = target();
      boolean logWasCurrent = logIsCurrent.getAsBoolean();
      file = target;
      writes = engine.stats().writes;
      outcome = worker.submit(() -> write(source, target, logWasCurrent));
    }

    boolean isDone() {
      return outcome != null && outcome.isDone();
    }

    void end() {
      if (file != null) {
        String failure = requireNonNull(outcome).join();
        runs.end(failure == null);
        if (failure == null) {
          savedWrites = writes;
          savedAtSeconds = Instant.now().getEpochSecond();
          savedAtNanos = System.nanoTime();
          LOG.info("Saved a snapshot in {}", file);
        } else {
          LOG.error("Cannot save a snapshot in {}: {}", file, failure);
        }
      }
      next.forEach(Runnable::run);
    }
  }
}
