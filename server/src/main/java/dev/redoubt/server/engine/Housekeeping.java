package dev.redoubt.server.engine;

import dev.redoubt.protocol.control.Halt;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs background work in slices short enough that clients hardly notice. While there is work,
 * slices alternate with serving clients; when there is none, it looks again at each tick.
 */
public final class Housekeeping {
  /** Work that comes in steps of well under a millisecond. It runs with the engine held. */
  public interface Job {
    /** Says whether it did something and could go on at once. */
    boolean step();
  }

  private static final long TICK_MILLIS = 20;
  private static final long SLICE_NANOS = TimeUnit.MICROSECONDS.toNanos(500);

  private final Engine engine;
  private final ScheduledExecutorService loop;
  private final List<Job> jobs = new CopyOnWriteArrayList<>();
  private final List<Job> chores = new CopyOnWriteArrayList<>();
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean sliceScheduled = new AtomicBoolean();

  Housekeeping(Engine engine, ScheduledExecutorService loop) {
    this.engine = engine;
    this.loop = loop;
    Courtesy courtesy = Courtesy.ofChores(engine);
    add(() -> courtesy.takeTurn(() -> stepEach(chores)));
  }

  public void add(Job job) {
    jobs.add(job);
  }

  /** Adds work that nobody waits for. The chores share their turns, and rest while clients work. */
  public void addChore(Job chore) {
    chores.add(chore);
  }

  /** Runs {@code task} soon, between commands, in the order of these calls. Any thread may call. */
  public void once(Runnable task) {
    tasks.add(task);
    wake();
  }

  public void remove(Job job) {
    jobs.remove(job);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the loop.
  public void start() {
    loop.scheduleWithFixedDelay(this::runSlice, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Asks for a slice without waiting for the tick. Any thread may call it. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public void wake() {
    if (!loop.isShutdown() && sliceScheduled.compareAndSet(false, true)) {
      // Unlike a plain task, a scheduled one lets the loop read its sockets first.
      loop.schedule(
          () -> {
            sliceScheduled.set(false);
            runSlice();
          },
          0,
          TimeUnit.NANOSECONDS);
    }
  }

  /** Asks for a slice after a while, if no other brings the job's turn sooner. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public void wakeIn(long nanos) {
    if (!loop.isShutdown()) {
      loop.schedule(this::runSlice, nanos, TimeUnit.NANOSECONDS);
    }
  }

  private void runSlice() {
    engine.runEvenIfBusy(
        () -> {
          if (!engine.isBusy() && stepUntilDeadline()) {
            wake();
          }
        });
  }

  private boolean stepUntilDeadline() {
    long deadline = System.nanoTime() + SLICE_NANOS;
    try {
      for (Runnable task; (task = tasks.poll()) != null; ) {
        task.run();
      }
      boolean more;
      do {
        more = stepEach(jobs);
      } while (more && System.nanoTime() - deadline < 0);
      return more;
    } catch (RuntimeException | Error e) {
      throw Halt.after("background work", e);
    }
  }

  private static boolean stepEach(List<Job> jobs) {
    boolean more = false;
    for (Job job : jobs) {
      more |= job.step();
    }
    return more;
  }
}
