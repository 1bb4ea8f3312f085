package dev.redoubt.server.disk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.session.InfoReport;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.persistence.RdbException;
import dev.redoubt.server.persistence.RdbReader;
import dev.redoubt.server.storage.Expiry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads files into the keyspace. It takes the engine for one piece at a time, so clients are
 * answered meanwhile. It changes no file, and belongs to one thread.
 */
final class Loader {
  private static final Logger LOG = LoggerFactory.getLogger(Loader.class);
  private static final int PIECE_BYTES = 256 * 1024;
  private static final long REPORT_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** The node is stopping. */
  static final class Abandoned extends RuntimeException {}

  /**
   * What is whole of the last file that was loaded, and what is torn behind that.
   *
   * @param stranded the later files, if a loss of power left a gap before them
   */
  record Tail(Path file, long wholeBytes, long tornBytes, int database, List<Path> stranded) {
    long lostBytes() throws IOException {
      return tornBytes + Startup.sizeOf(stranded);
    }
  }

  private final Engine engine;
  private final long totalBytes;
  private final long beganAtNanos = System.nanoTime();
  private final long beganAtSeconds = Instant.now().getEpochSecond();
  private long reportedAtNanos = beganAtNanos;
  private long earlierFilesBytes;
  private volatile long loadedBytes;

  Loader(Engine engine, long totalBytes) {
    this.engine = engine;
    this.totalBytes = totalBytes;
  }

  /** Returns the snapshot's notes. */
  Function<String, Optional<String>> loadSnapshot(Path file) throws IOException {
    RdbReader reader = new RdbReader(engine.keyspace());
    long end = readSnapshot(file, reader);
    if (end < Files.size(file)) {
      throw damaged(file, end, "there are bytes after the end of the data");
    }
    return reader::note;
  }

  /** Returns null if every file is empty. */
  @Nullable Tail loadLog(List<Path> files, PlaceFinder places) throws IOException {
    Tail tail = null;
    try (LogPlayer player = new LogPlayer(engine)) {
      for (Path file : files) {
        long size = Files.size(file);
        if (size == 0) {
          continue;
        }
        int index = files.indexOf(file);
        List<Path> rest = files.subList(index, files.size());
        // A base is listed only once it is synced, and it stands for all the files before it.
        if (tail != null
            && !isSnapshot(files.get(index - 1))
            && Seam.hasParted(tail, rest, places)) {
          return new Tail(tail.file, tail.wholeBytes, tail.tornBytes, tail.database, rest);
        }
        if (tail != null && tail.tornBytes > 0) {
          throw damaged(tail.file, tail.wholeBytes, "it is cut short, and is not the last file");
        }
        long start = isSnapshot(file) ? readSnapshot(file, new RdbReader(engine.keyspace())) : 0;
        long end = play(file, start, player, places);
        tail = new Tail(file, end, size - end, player.database(), List.of());
        earlierFilesBytes += size;
      }
    }
    return tail;
  }

  static boolean isSnapshot(Path file) throws IOException {
    try (InputStream input = Files.newInputStream(file)) {
      return Set.of("REDIS", "VALKE").contains(new String(input.readNBytes(5), ISO_8859_1));
    }
  }

  /** Any thread may ask. */
  void describe(InfoReport.Fields fields) {
    long loaded = loadedBytes;
    double seconds = (System.nanoTime() - beganAtNanos) / 1e9;
    fields.put("loading_start_time", beganAtSeconds);
    fields.put("loading_total_bytes", totalBytes);
    fields.put("loading_loaded_bytes", loaded);
    fields.put("loading_loaded_perc", String.format(Locale.ROOT, "%.2f", percentage()));
    fields.put(
        "loading_eta_seconds", loaded == 0 ? 1 : (long) (seconds * totalBytes / loaded - seconds));
  }

  static IOException damaged(Path file, long offset, String problem) {
    return new DamageException(file, offset, problem);
  }

  /** Without its header it would pass for a file of commands that is empty, or torn. */
  static void requireWholeBase(Path first) throws IOException {
    if (first.toString().endsWith(".base.rdb") && !isSnapshot(first)) {
      throw damaged(first, 0, "the data is not in Redis's RDB format");
    }
  }

  /** Returns where the snapshot ends. */
  private long readSnapshot(Path file, RdbReader reader) throws IOException {
    NativeBuffer buffer = new NativeBuffer();
    long address = buffer.reserve(PIECE_BYTES);
    long offset = 0;
    try (FileChannel channel = FileChannel.open(file)) {
      while (!reader.hasEnded()) {
        int length = channel.read(Memory.view(address, PIECE_BYTES));
        if (length < 0) {
          break;
        }
        offset += length;
        advance(file, offset);
        engine.run(
            () -> {
              engine.keyspace().setExpiry(Expiry.IGNORE);
              reader.readUpToEnd(address, length);
            });
      }
      engine.run(reader::finish);
      return offset - reader.unreadBytes();
    } catch (RdbException e) {
      throw damaged(file, offset - reader.unreadBytes(), String.valueOf(e.getMessage()));
    } finally {
      engine.run(reader::release);
      buffer.release();
    }
  }

  /** Returns where the last whole unit ends. */
  private long play(Path file, long start, LogPlayer player, PlaceFinder places)
      throws IOException {
    try (LogReader reader = new LogReader(file, start)) {
      LogReader.Piece piece = reader.next(PIECE_BYTES);
      if (piece instanceof LogReader.End || piece instanceof LogReader.TornTail) {
        return start;
      }
      player.beginFile();
      places.beginFile();
      for (; ; piece = reader.next(PIECE_BYTES)) {
        advance(file, piece.offset());
        switch (piece) {
          case LogReader.Units(long offset, Slice bytes, int _) -> {
            LogPlayer.Failure failure =
                engine.call(() -> player.play(bytes, places.expectsFailures()));
            if (failure != null) {
              long unit = startOfUnit(file, offset, offset + failure.endsAt());
              throw damaged(file, unit, "a command failed: " + failure.error());
            }
            places.see(bytes);
          }
          case LogReader.Annotation annotation -> note(file, annotation, places);
          case LogReader.Damage(long offset, long _, String problem) ->
              throw damaged(file, offset, problem);
          case LogReader.End _, LogReader.TornTail _ -> {
            places.endFile();
            return piece.offset();
          }
        }
      }
    }
  }

  /** Returns null for an annotation that is not a mark. */
  static @Nullable Mark markIn(Path file, LogReader.Annotation annotation) throws IOException {
    try {
      return Mark.parse(annotation.text());
    } catch (IllegalArgumentException e) {
      throw damaged(file, annotation.offset(), String.valueOf(e.getMessage()));
    }
  }

  private static void note(Path file, LogReader.Annotation annotation, PlaceFinder places)
      throws IOException {
    Mark mark = markIn(file, annotation);
    if (mark == null) {
      return;
    }
    String gap = places.gapBefore(mark);
    if (gap != null) {
      throw damaged(file, annotation.offset(), gap);
    }
    places.see(mark);
  }

  private static long startOfUnit(Path file, long searchFrom, long commandEnd) throws IOException {
    try (LogReader reader = new LogReader(file, searchFrom)) {
      long start = searchFrom;
      while (reader.next(1) instanceof LogReader.Units unit && unit.offset() < commandEnd) {
        start = unit.offset();
      }
      return start;
    }
  }

  private void advance(Path file, long offset) {
    if (engine.isStopping()) {
      throw new Abandoned();
    }
    loadedBytes = earlierFilesBytes + offset;
    if (System.nanoTime() - reportedAtNanos >= REPORT_NANOS) {
      reportedAtNanos = System.nanoTime();
      LOG.info("Loading {}: {}% of {} bytes", file.getFileName(), (int) percentage(), totalBytes);
    }
  }

  private double percentage() {
    return 100.0 * loadedBytes / Math.max(1, totalBytes);
  }
}
