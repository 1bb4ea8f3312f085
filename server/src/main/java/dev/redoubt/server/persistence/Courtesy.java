package dev.redoubt.server.persistence;

import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.engine.Housekeeping;
import java.util.concurrent.TimeUnit;

/**
 * Keeps a snapshot to a small share of the engine's time while clients are at work. That also paces
 * the thread and the disk behind it, which would otherwise compete with them for the processors.
 */
final class Courtesy {
  private static final long TURN_NANOS = TimeUnit.MICROSECONDS.toNanos(200);
  private static final long REST_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  /** Fewer commands than this during a turn and a rest are not worth resting for. */
  private static final int BUSY_COMMANDS = 2;

  private final Engine engine;
  private long workedNanos;
  private long commandsAtRest;
  private long restsUntilNanos = System.nanoTime();

  Courtesy(Engine engine) {
    this.engine = engine;
  }

  /** Has the job take a step, unless it is to rest. Says whether it could go on at once. */
  boolean takeTurn(Housekeeping.Job job) {
    long start = System.nanoTime();
    if (start - restsUntilNanos < 0) {
      return false;
    }
    boolean more = job.step();
    long end = System.nanoTime();
    workedNanos += end - start;
    if (workedNanos < TURN_NANOS) {
      return more;
    }
    workedNanos = 0;
    boolean clientsAreBusy = engine.stats().commands - commandsAtRest >= BUSY_COMMANDS;
    commandsAtRest = engine.stats().commands;
    if (clientsAreBusy) {
      restsUntilNanos = end + REST_NANOS;
      engine.housekeeping().wakeIn(REST_NANOS);
    }
    return more && !clientsAreBusy;
  }
}
