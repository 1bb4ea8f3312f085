package dev.redoubt.it.simulation;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.AwakeClock;
import java.util.ArrayDeque;
import java.util.Queue;

/** A process that can crash and pause, with a clock of its own that drifts. */
abstract class Machine {
  /** Two clocks may be as far apart as a lease allows for. */
  private static final double DRIFT = 0.03;

  final World world;
  final int number;

  /** A host name, which follows the machine when its address changes. */
  final Endpoint name;

  Endpoint address;

  private final Queue<Runnable> backlog = new ArrayDeque<>();
  private final double clockRate;
  private final long clockOrigin;
  private int run;
  private boolean running;
  private boolean paused;

  Machine(World world, String hostName) {
    this.world = world;
    number = world.network.connect();
    name = new Endpoint(hostName, 1);
    address = world.network.newAddress();
    clockRate = world.random.nextDouble(1 - DRIFT, 1 + DRIFT);
    clockOrigin = world.random.nextLong(-1L << 50, 1L << 50);
  }

  abstract void boot();

  abstract void tick();

  /** Empties the folder of a process that is not running. */
  abstract void emptyFolder();

  public long nowNanos() {
    return clockOrigin + (long) (world.nowNanos() * clockRate);
  }

  boolean isRunning() {
    return running;
  }

  boolean isAwake() {
    return running && !paused;
  }

  /** Makes the machine's name and address lead to it. */
  void plugIn() {
    world.network.point(name, this);
    world.network.point(address, this);
  }

  void start() {
    if (!running) {
      world.note(this, "starts");
      run++;
      running = true;
      boot();
      keepTicking();
    }
  }

  /** Kills the process. */
  void crash() {
    if (running) {
      world.note(this, "ends");
    }
    running = false;
    paused = false;
    backlog.clear();
  }

  void wipe() {
    crash();
    world.note(this, "loses its folder");
    emptyFolder();
  }

  /** Kills the process, which will start again at another address. */
  void moveTo(Endpoint next) {
    crash();
    world.note(this, "moves to " + next);
    world.network.point(address, null);
    address = next;
    plugIn();
  }

  void pause() {
    world.note(this, "pauses");
    paused = running;
  }

  void resume() {
    if (paused) {
      world.note(this, "resumes");
    }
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
        if (paused) {
          backlog.add(action);
        } else {
          action.run();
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
    return name.host();
  }
}
