package dev.redoubt.server.disk;

import static java.util.Objects.requireNonNull;

import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.replication.group.LoadedLog;
import dev.redoubt.server.config.DiskSettings;
import dev.redoubt.server.engine.Engine;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Chooses the files that a node starts from, loads them, and makes the log ready to go on. No file
 * is moved or cut before the load has succeeded, and none is deleted whose data is not in another.
 */
final class Startup {
  private static final Logger LOG = LoggerFactory.getLogger(Startup.class);
  private static final int COPY_BYTES = 1024 * 1024;

  /** The file that the log goes on in. */
  record OpenLog(Drive.Output file, boolean isEmpty, long logBytes) {}

  private enum Source {
    NOTHING,
    SNAPSHOT,
    SINGLE_LOG,
    LOG
  }

  private final Engine engine;
  private final Settings settings;
  private final Home home;
  private final WriteStream stream;
  private final boolean logIsOn;
  private final LogFolder log;
  private final Source source;
  private final long bytes;
  private final Loader loader;
  private final PlaceFinder places;

  /** What has been copied in beside a log of ours, the likeliest to be wanted first. */
  private final List<Path> copies = new ArrayList<>();

  /** Claims the files and makes the choice. */
  Startup(Engine engine, Home home, WriteStream stream) throws IOException {
    this.engine = engine;
    this.settings = engine.settings();
    this.home = home;
    this.stream = stream;
    logIsOn = settings.get(DiskSettings.APPENDONLY);
    if (logIsOn || !settings.get(DiskSettings.SAVE).isEmpty()) {
      home.claim();
      home.drive.write(Home.draftOf(home.snapshot), "");
      home.drive.delete(Home.draftOf(home.snapshot));
    }
    log = logIsOn ? home.adoptLog() : home.findLog();
    if (logIsOn) {
      log.tidy(home.aside("it is left of a log that was never finished"));
    } else if (log.manifest() != null || Files.exists(home.singleLog)) {
      home.claim();
    }
    source = choose();
    bytes = sizeOf(files());
    loader = new Loader(engine, bytes);
    places = new PlaceFinder(stream.log());
  }

  long bytes() {
    return bytes;
  }

  Loader loader() {
    return loader;
  }

  LoadedLog loadedLog() {
    return source == Source.LOG ? places.loadedLog() : LoadedLog.DOUBTFUL;
  }

  /** Returns null if the log is off. */
  @Nullable OpenLog load() throws IOException {
    long began = System.nanoTime();
    Loader.Tail tail = null;
    if (source == Source.SNAPSHOT) {
      loadSnapshot();
    } else if (source != Source.NOTHING) {
      tail = loadLog();
    }
    if (source != Source.NOTHING) {
      LOG.info(
          "Loaded {} in {} ms",
          source == Source.LOG ? log.path() : files().getFirst(),
          TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began));
    }
    if (!logIsOn) {
      Aside aside = home.aside("appendonly is off, so it was not loaded");
      log.keepIn(aside);
      aside.keep(home.singleLog);
      return null;
    }
    return source == Source.LOG ? continueLog(tail) : startLog(tail);
  }

  static long sizeOf(List<Path> files) throws IOException {
    long total = 0;
    for (Path file : files) {
      total += Files.size(file);
    }
    return total;
  }

  private Source choose() throws IOException {
    Manifest manifest = log.manifest();
    if (logIsOn && manifest != null) {
      for (Path file : List.of(home.singleLog, home.snapshot)) {
        if (manifest.seen() != null
            && Files.exists(file)
            && !manifest.seen().contains(Home.fingerprint(file))) {
          copies.add(file);
        }
      }
      if (copies.isEmpty() || !prefersCopy()) {
        return Source.LOG;
      }
      return copies.contains(home.singleLog) ? Source.SINGLE_LOG : Source.SNAPSHOT;
    }
    if (logIsOn && Files.exists(home.singleLog)) {
      return Source.SINGLE_LOG;
    }
    return Files.exists(home.snapshot) ? Source.SNAPSHOT : Source.NOTHING;
  }

  private boolean prefersCopy() {
    return switch (settings.get(DiskSettings.RESTORE_FROM)) {
      case COPY -> true;
      case LOG -> false;
      case ASK ->
          throw new StartupException(
              ("%s is not a file that this node wrote, and the node's log is in %s. Start with"
                      + " '--restore-from copy' to load the file, or with '--restore-from log' to"
                      + " load the log. The other is kept aside")
                  .formatted(copies.getFirst(), log.path()));
    };
  }

  private List<Path> files() {
    return switch (source) {
      case NOTHING -> List.of();
      case SNAPSHOT -> List.of(home.snapshot);
      case SINGLE_LOG -> List.of(home.singleLog);
      case LOG -> log.files();
    };
  }

  private void loadSnapshot() throws IOException {
    var notes = loader.loadSnapshot(home.snapshot);
    Bookmark place = Bookmark.in(notes);
    if (place != null) {
      stream.log().restore(place.history(), place.offset());
      engine.run(() -> stream.select(Bookmark.databaseIn(notes)));
    }
  }

  private Loader.@Nullable Tail loadLog() throws IOException {
    if (source == Source.LOG) {
      Loader.requireWholeBase(log.files().getFirst());
    }
    Loader.Tail tail = loader.loadLog(files(), places);
    if (tail != null) {
      engine.run(() -> stream.select(tail.database()));
    }
    if (tail != null && tail.lostBytes() > 0) {
      if (!settings.get(DiskSettings.AOF_LOAD_TRUNCATED)) {
        throw Loader.damaged(
            tail.file(), tail.wholeBytes(), "it is cut short, and aof-load-truncated is no");
      }
      LOG.warn(
          "Trimmed a torn tail of {} bytes from the log, which now ends in {} at offset {}",
          tail.lostBytes(),
          tail.file(),
          tail.wholeBytes());
    }
    return tail;
  }

  private OpenLog continueLog(Loader.@Nullable Tail tail) throws IOException {
    boolean snapshotMayHoldMore =
        copies.contains(home.snapshot) || isNewerThanAnothersLog(home.snapshot);
    if (tail != null) {
      settleIncrements(tail);
    }
    Aside aside = home.aside("the log was loaded in its place");
    aside.keep(home.singleLog);
    if (snapshotMayHoldMore) {
      aside.keep(home.snapshot);
    }
    log.see(home.snapshotFingerprint());
    Manifest.Part last = requireNonNull(log.manifest()).live().getLast();
    if (last.kind() == Manifest.Kind.BASE) {
      last = log.newIncrement();
      log.create(last).close();
      log.extend(last);
    }
    return open(last);
  }

  /**
   * Trims what was not loaded. A killed node may not have synced the rest, and more depends on it.
   */
  private void settleIncrements(Loader.Tail tail) throws IOException {
    List<Manifest.Part> parts = requireNonNull(log.manifest()).live();
    for (Manifest.Part part : parts.reversed()) {
      Path file = log.path(part);
      long size = Files.size(file);
      long kept = file.equals(tail.file()) ? tail.wholeBytes() : size;
      kept = tail.stranded().contains(file) ? 0 : kept;
      if (kept < size
          || (part.kind() == Manifest.Kind.INCREMENT && !part.equals(parts.getLast()))) {
        try (Drive.Output output = home.drive.open(file, kept)) {
          output.sync();
        }
      }
    }
  }

  /** Redis may have run on with its log off, and then only the snapshot has the newest data. */
  private boolean isNewerThanAnothersLog(Path snapshot) throws IOException {
    return requireNonNull(log.manifest()).seen() == null
        && Files.exists(snapshot)
        && Files.getLastModifiedTime(snapshot)
                .compareTo(Files.getLastModifiedTime(log.files().getLast()))
            > 0;
  }

  private OpenLog startLog(Loader.@Nullable Tail tail) throws IOException {
    List<Manifest.Part> parts = new ArrayList<>();
    if (source == Source.SNAPSHOT) {
      parts.add(copyAsBase(home.snapshot, bytes, "rdb"));
    } else if (tail != null) {
      parts.add(copyAsBase(home.singleLog, tail.wholeBytes(), "aof"));
    }
    parts.add(log.newIncrement());
    log.create(parts.getLast()).close();
    Aside aside = home.aside("the log starts anew");
    log.keepIn(aside);
    Set<String> seen = new HashSet<>();
    if (source == Source.SINGLE_LOG) {
      aside.keep(home.snapshot);
      seen.add(Home.fingerprint(home.singleLog));
    }
    seen.addAll(home.snapshotFingerprint());
    log.replace(parts, seen);
    if (source == Source.SINGLE_LOG) {
      // It has become the base.
      home.drive.delete(home.singleLog);
      home.drive.syncNameOf(home.singleLog);
    }
    log.see(home.snapshotFingerprint());
    return open(parts.getLast());
  }

  /** A link would not do: whoever copies a backup over the original would overwrite the base. */
  private Manifest.Part copyAsBase(Path original, long length, String extension)
      throws IOException {
    Manifest.Part base = log.newBase(extension);
    ByteBuffer buffer = ByteBuffer.allocateDirect(COPY_BYTES);
    try (FileChannel input = FileChannel.open(original);
        BulkFile copy = new BulkFile(home.drive, log.path(base), log.create(base))) {
      while (copy.size() < length) {
        if (input.read(buffer.clear().limit((int) Math.min(COPY_BYTES, length - copy.size())))
            < 0) {
          throw new IOException(original + " changed while it was being loaded");
        }
        copy.write(buffer.flip());
      }
      copy.finish();
    }
    return base;
  }

  private OpenLog open(Manifest.Part increment) throws IOException {
    long size = Files.size(log.path(increment));
    return new OpenLog(home.drive.open(log.path(increment), size), size == 0, sizeOf(log.files()));
  }
}
