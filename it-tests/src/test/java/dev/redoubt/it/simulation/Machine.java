package dev.redoubt.it.simulation;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.AwakeClock;
import java.util.ArrayDeque;
import java.util.Queue;

/** A process that can crash and pause, with a clock of its own that drifts. */
abstract class Machine {
  final World world;
  final Endpoint address;
  private final Queue<Runnable> backlog = new ArrayDeque<>();
  private final double clockRate;
  private final long clockOrigin;
  private int run;
  private boolean running;
  private boolean paused;

  Machine(World world, String name) {
    this.world = world;
    this.address = new Endpoint(name, 1);
    this.clockRate = world.random.nextDouble(0.98, 1.02);
    this.clockOrigin = world.random.nextLong(-1L << 50, 1L << 50);
  }

  abstract void boot();

  abstract void tick();

  /** Empties the folder of a process that is not running. */
  abstract void wipe();

  public long nowNanos() {
    return clockOrigin + (long) (world.nowNanos() * clockRate);
  }

  boolean isRunning() {
    return running;
  }

  boolean isAwake() {
    return running && !paused;
  }

  void start() {
    if (!running) {
      run++;
      running = true;
      boot();
      keepTicking();
    }
  }

  void crash() {
    running = false;
    paused = false;
    backlog.clear();
  }

  void pause() {
    paused = running;
  }

  void resume() {
    paused = false;
    while (!backlog.isEmpty()) {
      backlog.remove().run();
    }
  }

  void later(long millis, Runnable action) {
    world.after(millis, inThisRun(action));
  }

  /** Makes an action wait out a pause, and come to nothing after a crash. */
  Runnable inThisRun(Runnable action) {
    int intended = run;
    return () -> {
      if (running && run == intended) {
        backlog.add(action);
        if (!paused) {
          resume();
        }
      }
    };
  }

  private void keepTicking() {
    tick();
    later(AwakeClock.TICK_MILLIS, this::keepTicking);
  }

  @Override
  public String toString() {
    return address.host();
  }
}
