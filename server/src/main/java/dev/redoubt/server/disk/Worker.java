package dev.redoubt.server.disk;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redoubt.protocol.control.Halt;
import dev.redoubt.replication.link.SnapshotSource;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The thread that writes snapshots and changes the {@link Home}, one task after another. No task
 * needs the engine, so its holder may wait for one.
 */
final class Worker {
  interface Task {
    void run() throws IOException;
  }

  private static final long POLL_MILLIS = 50;

  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().name("disk").daemon().factory());
  private final Runnable onDone;
  private volatile boolean closing;

  Worker(Runnable onDone) {
    this.onDone = onDone;
  }

  /** The result is null, or says why the task failed. */
  CompletableFuture<@Nullable String> submit(Task task) {
    CompletableFuture<@Nullable String> outcome = new CompletableFuture<>();
    thread.execute(
        () -> {
          try {
            task.run();
            outcome.complete(null);
          } catch (IOException | UncheckedIOException e) {
            outcome.complete(Drive.describe(e));
          } catch (RuntimeException | Error e) {
            throw Halt.after("writing files", e);
          }
          onDone.run();
        });
    return outcome;
  }

  /** For a task: writes all of a snapshot. The task closes {@code source}. */
  void drain(SnapshotSource source, BulkFile file) throws IOException {
    Semaphore progress = new Semaphore(0);
    source.onProgress(progress::release);
    while (!source.isExhausted()) {
      progress.drainPermits();
      ByteBuf bytes = source.poll();
      if (bytes != null) {
        try {
          file.write(bytes.nioBuffer());
        } finally {
          bytes.release();
        }
      } else if (closing) {
        throw new IOException("the node is stopping");
      } else {
        var _ =
            Uninterruptibles.tryAcquireUninterruptibly(
                progress, POLL_MILLIS, TimeUnit.MILLISECONDS);
      }
    }
    file.finish();
  }

  /** Waits for the tasks. One whose snapshot the engine has not finished gives up. */
  void close() {
    closing = true;
    thread.close();
  }
}
