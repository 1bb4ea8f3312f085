package dev.redoubt.server.disk;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/**
 * A large file that is written once, and deleted on closing unless it was finished. It is synced as
 * it grows, so that the disk works alongside the writer and never has much to do at once.
 */
final class BulkFile implements AutoCloseable {
  private static final long SYNC_BYTES = 16 * 1024 * 1024;

  private final Drive drive;
  private final Path path;
  private final Drive.Output output;
  private Future<?> syncing = CompletableFuture.completedFuture(true);
  private long size;
  private long sizeAtSync;
  private boolean finished;

  BulkFile(Drive drive, Path path, Drive.Output output) {
    this.drive = drive;
    this.path = path;
    this.output = output;
  }

  long size() {
    return size;
  }

  void write(ByteBuffer bytes) throws IOException {
    size += bytes.remaining();
    output.write(bytes);
    if (size - sizeAtSync >= SYNC_BYTES && syncing.isDone()) {
      awaitSync();
      sizeAtSync = size;
      var task = new FutureTask<>(this::sync);
      Thread.ofPlatform().name("disk-sync").daemon().start(task);
      syncing = task;
    }
  }

  /** Returns once all of it is on disk. */
  void finish() throws IOException {
    awaitSync();
    sync();
    finished = true;
  }

  @Override
  public void close() {
    drive.discard(output, finished ? null : path);
  }

  private long sync() throws IOException {
    output.sync();
    return size;
  }

  /** The system reports a failed sync only once, so none may go unheard. */
  private void awaitSync() throws IOException {
    try {
      Uninterruptibles.getUninterruptibly(syncing);
    } catch (ExecutionException e) {
      throw new IOException(Drive.describe(requireNonNull(e.getCause())), e);
    }
  }
}
