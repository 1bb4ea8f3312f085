package dev.redoubt.sentinel.raft;

import dev.redoubt.protocol.control.AwakeClock;
import io.microraft.executor.RaftNodeExecutor;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;

/**
 * MicroRaft's clock and task queue. Its heartbeats are set in whole seconds, so its time runs
 * faster than ours; that also shrinks its own election jitter to nothing, so delays are spread
 * here.
 */
final class FastTime implements RaftNodeExecutor, InstantSource {
  private static final int SPEED_UP = 20;

  /** MicroRaft takes time 0 to be long ago. */
  private static final long START_MILLIS = TimeUnit.DAYS.toMillis(1);

  private record Timer(long due, long sequence, Runnable task) {}

  private final Queue<Runnable> ready = new ArrayDeque<>();
  private final Queue<Timer> timers =
      new PriorityQueue<>(Comparator.comparingLong(Timer::due).thenComparingLong(Timer::sequence));
  private final AwakeClock awake;
  private final RandomGenerator random;
  private long sequence;
  private int slowdown = 1;

  // When the slowdown last changed, on both clocks.
  private long awakeAtChange;
  private long millisAtChange = START_MILLIS;

  FastTime(AwakeClock awake, RandomGenerator random) {
    this.awake = awake;
    this.random = random;
  }

  void follow(Pace pace) {
    if (pace.slowdown() != slowdown) {
      millisAtChange = millis();
      awakeAtChange = awake.millis();
      slowdown = pace.slowdown();
    }
  }

  /** Returns whether there were any. */
  boolean runDueTasks() {
    while (!timers.isEmpty() && timers.element().due() <= millis()) {
      ready.add(timers.remove().task());
    }
    boolean any = !ready.isEmpty();
    while (!ready.isEmpty()) {
      ready.remove().run();
    }
    return any;
  }

  @Override
  public void execute(Runnable task) {
    ready.add(task);
  }

  @Override
  public void submit(Runnable task) {
    ready.add(task);
  }

  @Override
  public void schedule(Runnable task, long delay, TimeUnit unit) {
    long delayMillis = unit.toMillis(delay);
    long jitter = random.nextLong(delayMillis / 2 + 1);
    timers.add(new Timer(millis() + delayMillis + jitter, sequence++, task));
  }

  @Override
  public long millis() {
    return millisAtChange + awake.since(awakeAtChange) * SPEED_UP / slowdown;
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis());
  }
}
