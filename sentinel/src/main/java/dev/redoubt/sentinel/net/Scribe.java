package dev.redoubt.sentinel.net;

import com.google.common.collect.EvictingQueue;
import dev.redoubt.protocol.control.Halt;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes one group's state on another thread, and holds back whatever the group says until all that
 * it saved before is on disk. Its peers cannot tell that from a write that blocks, since a crash
 * loses only state that none of them has heard of. Clients and the other groups do not wait.
 */
final class Scribe<T> {
  /** The oldest are dropped beyond this. Any message may be lost. */
  static final int MAX_HELD_MESSAGES = 256;

  private static final long STALL_NANOS = Duration.ofSeconds(1).toNanos();

  private record Held(long savesBefore, Runnable message) {}

  private final Queue<Held> held = EvictingQueue.create(MAX_HELD_MESSAGES);
  private final Consumer<T> file;
  private final Executor disk;
  private final Executor home;
  private CompletableFuture<?> write = CompletableFuture.completedFuture(null);
  private @Nullable T unwritten;
  private long saves;
  private long savesOnDisk;
  private long busySinceNanos;

  /**
   * Makes one with nothing to write.
   *
   * @param file returns once the state is on disk
   * @param home the thread that uses this object
   */
  Scribe(Consumer<T> file, Executor disk, Executor home) {
    this.file = file;
    this.disk = disk;
    this.home = home;
  }

  /** Of the states that come during a write, only the last is written. */
  void save(T state) {
    boolean wasBusy = isBusy();
    saves++;
    unwritten = state;
    if (!wasBusy) {
      busySinceNanos = System.nanoTime();
      writeNext();
    }
  }

  void sendOnceSaved(Runnable message) {
    if (isBusy()) {
      held.add(new Held(saves, message));
    } else {
      message.run();
    }
  }

  /** Whether it is writing, and not yet for so long that the disk must be stalled. */
  boolean isBrieflyBusy() {
    return isBusy() && System.nanoTime() - busySinceNanos < STALL_NANOS;
  }

  /** Returns once the file will not be touched again. Nothing may be saved after it. */
  void abandon() {
    unwritten = null;
    write.join();
  }

  private boolean isBusy() {
    return savesOnDisk < saves;
  }

  private void writeNext() {
    T state = unwritten;
    long included = saves;
    unwritten = null;
    if (state == null) {
      release(included);
      return;
    }
    // To go on after a failure would be to vote with a memory that the disk lacks.
    write = CompletableFuture.runAsync(() -> Halt.ifItFails(() -> file.accept(state)), disk);
    var _ = write.thenRun(() -> home.execute(() -> written(included)));
  }

  private void written(long included) {
    release(included);
    writeNext();
  }

  private void release(long included) {
    savesOnDisk = included;
    while (!held.isEmpty() && held.element().savesBefore() <= included) {
      held.remove().message().run();
    }
  }
}
