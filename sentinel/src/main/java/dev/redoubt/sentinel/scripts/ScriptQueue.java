package dev.redoubt.sentinel.scripts;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs scripts under Redis Sentinel's rules. One that exits with 1, dies of a signal or runs too
 * long is tried again, after a delay that doubles. No shell reads the arguments. For any thread.
 */
public final class ScriptQueue implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(ScriptQueue.class);

  static final int MAX_RUNNING = 16;
  static final int MAX_TRIES = 10;

  /** Beyond this the oldest script that is not running is dropped. */
  static final int MAX_QUEUED = 256;

  private static final Duration LONGEST_START = Duration.ofSeconds(10);

  private static final int EXIT_TRY_AGAIN = 1;
  private static final int EXIT_GIVE_UP = 2;

  /** Java, like a shell, reports death by a signal as this plus the signal's number. */
  private static final int EXIT_BY_SIGNAL = 128;

  /** How long a script may run, and how long its first retry waits. */
  public record Timing(Duration longestRun, Duration firstRetry) {
    public static final Timing AS_IN_REDIS =
        new Timing(Duration.ofSeconds(60), Duration.ofSeconds(30));
  }

  /**
   * A script that has not ended for good.
   *
   * @param pid 0 unless it is running
   * @param millis how long it has run, or else how long until it may
   */
  public record Pending(List<String> command, long pid, long millis, int tries) {
    public boolean isRunning() {
      return pid != 0;
    }
  }

  private static final class Job {
    final List<String> command;
    @Nullable ScheduledFuture<?> turn;
    @Nullable Process process;
    long startedNanos;
    int tries;

    Job(List<String> command) {
      this.command = command;
    }
  }

  private final ScheduledThreadPoolExecutor runners =
      new ScheduledThreadPoolExecutor(
          MAX_RUNNING, Thread.ofPlatform().name("script-", 1).daemon().factory());
  private final List<Job> jobs = new ArrayList<>();
  private final Path folder;
  private final Timing timing;
  private final BiConsumer<String, String> events;

  /**
   * Makes a queue whose scripts run in {@code folder}.
   *
   * @param events takes the name and payload of each event, on any thread
   */
  public ScriptQueue(Path folder, Timing timing, BiConsumer<String, String> events) {
    this.folder = folder;
    this.timing = timing;
    this.events = events;
    runners.setRemoveOnCancelPolicy(true);
    runners.setKeepAliveTime(10, SECONDS);
    runners.allowCoreThreadTimeOut(true);
  }

  public synchronized void add(List<String> command) {
    if (jobs.size() == MAX_QUEUED) {
      Job oldest = jobs.stream().filter(job -> job.process == null).findFirst().orElseThrow();
      log.warn("Too many scripts are waiting, so this one is dropped: {}", oldest.command);
      jobs.remove(oldest);
      if (oldest.turn != null) {
        oldest.turn.cancel(false);
      }
    }
    var job = new Job(List.copyOf(command));
    jobs.add(job);
    schedule(job, Duration.ZERO);
  }

  public synchronized List<Pending> pending() {
    return jobs.stream().map(ScriptQueue::describe).toList();
  }

  /** Drops the scripts that are waiting, and leaves those that run to finish. */
  @Override
  public void close() {
    synchronized (this) {
      jobs.clear();
      runners.shutdownNow();
    }
    // Until a new process has become its script, it holds all the sockets of this one open.
    var _ = Uninterruptibles.awaitTerminationUninterruptibly(runners, LONGEST_START);
  }

  private static Pending describe(Job job) {
    long untilDue = job.turn == null ? 0 : job.turn.getDelay(MILLISECONDS);
    return job.process == null
        ? new Pending(job.command, 0, Math.max(0, untilDue), job.tries)
        : new Pending(
            job.command,
            job.process.pid(),
            NANOSECONDS.toMillis(System.nanoTime() - job.startedNanos),
            job.tries);
  }

  private void schedule(Job job, Duration delay) {
    job.turn = runners.schedule(() -> run(job), delay.toMillis(), MILLISECONDS);
  }

  private void run(Job job) {
    try {
      Process process =
          new ProcessBuilder(job.command)
              .directory(folder.toFile())
              .redirectOutput(Redirect.INHERIT)
              .redirectError(Redirect.INHERIT)
              .start();
      process.getOutputStream().close();
      started(job, process);
      if (!process.waitFor(timing.longestRun())) {
        events.accept("-script-timeout", job.command.getFirst() + " " + process.pid());
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
      }
      ended(job, process.waitFor());
    } catch (IOException e) {
      log.warn("Cannot run a script: {}", e.getMessage());
      ended(job, EXIT_GIVE_UP);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void started(Job job, Process process) {
    job.process = process;
    job.startedNanos = System.nanoTime();
    job.tries++;
  }

  private synchronized void ended(Job job, int status) {
    job.process = null;
    int signal = Math.max(0, status - EXIT_BY_SIGNAL);
    if ((status == EXIT_TRY_AGAIN || signal != 0) && job.tries < MAX_TRIES && jobs.contains(job)) {
      schedule(job, timing.firstRetry().multipliedBy(1L << (job.tries - 1)));
    } else if (jobs.remove(job) && status != 0) {
      events.accept(
          "-script-error",
          job.command.getFirst() + " " + signal + " " + (signal == 0 ? status : 0));
    }
  }
}
