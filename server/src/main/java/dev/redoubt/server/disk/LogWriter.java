package dev.redoubt.server.disk;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.server.engine.Engine;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Appends an unbroken run of the stream to a log's files, and has it synced. The engine writes, so
 * that a write is in the file before its reply leaves. Another thread syncs, one call at a time,
 * and each call covers all that was written before it.
 *
 * <p>Bytes that a full disk refuses are kept, to be offered again. After a failed sync nobody knows
 * what the files hold, so the writer is <em>broken</em> for good and a new log has to be made.
 */
final class LogWriter {
  private static final long MAX_UNWRITTEN_BYTES = 64 * 1024 * 1024;

  private final Engine engine;
  private final Drive drive;
  private final Executor syncThread;
  private final Runnable onSynced;
  private final NativeBuffer unwritten = new NativeBuffer();

  /** Those that may hold unsynced bytes, oldest first. The last is the one being written. */
  private final List<Drive.Output> files = new ArrayList<>();

  private long appendedOffset;
  private long writtenOffset;
  private long syncedOffset;
  private long fileBytes;
  private boolean hasUnsynced;
  private boolean syncing;
  private boolean broken;
  private boolean closed;
  private volatile @Nullable String syncFailure;
  private @Nullable String failure;

  /** {@code onSynced} runs with the engine held, after each sync in the background. */
  LogWriter(
      Engine engine,
      Drive drive,
      Executor syncThread,
      Drive.Output file,
      long offset,
      Runnable onSynced) {
    this.engine = engine;
    this.drive = drive;
    this.syncThread = syncThread;
    this.onSynced = onSynced;
    files.add(file);
    appendedOffset = offset;
    writtenOffset = offset;
    syncedOffset = offset;
  }

  void append(long address, long length) {
    appendedOffset += length;
    write(address, length);
  }

  /** Writes what is no part of the stream. */
  void annotate(String text) {
    NativeBuffer bytes = new NativeBuffer();
    bytes.append(text.getBytes(US_ASCII));
    write(bytes.address(), bytes.size());
    bytes.release();
  }

  /** Goes on in another file. It must not have failed. */
  void continueIn(Drive.Output file) {
    files.add(file);
    fileBytes = 0;
  }

  /** Offers the disk again what it refused. */
  void retry() {
    if (failure != null && !broken) {
      failure = null;
      unwritten.dropFirst(writeOut(unwritten.address(), unwritten.size()));
      if (failure == null) {
        unwritten.release();
      }
    }
  }

  /** Begins a sync, unless one is under way or there is no need. */
  void syncSoon() {
    if (!hasUnsynced || syncing || broken) {
      return;
    }
    syncing = true;
    hasUnsynced = false;
    List<Drive.Output> covered = List.copyOf(files);
    long offset = writtenOffset;
    syncThread.execute(
        () -> {
          sync(covered);
          engine.runEvenIfBusy(() -> endSync(covered, offset));
        });
  }

  /** Keeps the engine until all is on disk, or has failed. */
  void syncNow() {
    retry();
    if (!broken) {
      sync(files);
      noteSync(writtenOffset);
    }
  }

  /** The files are synced and closed in the background. */
  void close() {
    closed = true;
    unwritten.release();
    syncThread.execute(
        () -> {
          sync(files);
          files.forEach(file -> drive.discard(file, null));
        });
  }

  /** Why the files do not hold all that was appended, if they do not. */
  @Nullable String failure() {
    return failure;
  }

  boolean isBroken() {
    return broken;
  }

  /** Whether a file before the one being written may still lose its end. */
  boolean isAhead() {
    return files.size() > 1;
  }

  boolean isSyncing() {
    return syncing;
  }

  long writtenOffset() {
    return writtenOffset;
  }

  long syncedOffset() {
    return syncedOffset;
  }

  long unwrittenBytes() {
    return unwritten.size();
  }

  /** What has been added to the file that is being written. */
  long fileBytes() {
    return fileBytes;
  }

  private void write(long address, long length) {
    long written = failure == null ? writeOut(address, length) : 0;
    if (written < length && !broken) {
      if (unwritten.size() + length - written > MAX_UNWRITTEN_BYTES) {
        breakFor(requireNonNull(failure));
      } else {
        unwritten.append(address + written, length - written);
      }
    }
  }

  /** Returns how much the file took. These must be the last bytes that were appended. */
  private long writeOut(long address, long length) {
    long written = 0;
    while (written < length && failure == null) {
      ByteBuffer bytes = Memory.view(address + written, (int) Math.min(length - written, 1 << 30));
      try {
        files.getLast().write(bytes);
      } catch (IOException e) {
        failure = Drive.describe(e);
      }
      written += bytes.position();
    }
    fileBytes += written;
    hasUnsynced = true;
    if (failure == null) {
      writtenOffset = appendedOffset;
    }
    return written;
  }

  /** One at a time, since the system tells only one caller of a failure. */
  private synchronized void sync(List<Drive.Output> covered) {
    try {
      for (Drive.Output file : covered) {
        file.sync();
      }
    } catch (IOException e) {
      syncFailure = Drive.describe(e);
    }
  }

  private void endSync(List<Drive.Output> covered, long offset) {
    if (closed) {
      return;
    }
    syncing = false;
    for (Drive.Output finished : covered.subList(0, covered.size() - 1)) {
      files.remove(finished);
      syncThread.execute(() -> drive.discard(finished, null));
    }
    noteSync(offset);
    onSynced.run();
  }

  private void noteSync(long offset) {
    String reason = syncFailure;
    if (reason == null) {
      syncedOffset = Math.max(syncedOffset, offset);
    } else {
      breakFor(reason);
    }
  }

  private void breakFor(String reason) {
    failure = reason;
    broken = true;
    unwritten.release();
  }
}
