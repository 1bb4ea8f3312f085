package dev.redoubt.server.engine;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

/** Has a long job in the background rest between its turns, while clients are at work. */
public final class Courtesy {
  private final Engine engine;
  private final long turnNanos;
  private final long restNanos;
  private final int busyCommands;
  private long workedNanos;
  private long commandsAtRest;
  private long restsUntilNanos = System.nanoTime();

  /** Fewer than {@code busyCommands} during a turn and a rest are not worth resting for. */
  private Courtesy(Engine engine, int turnMicros, int restMicros, int busyCommands) {
    this.engine = engine;
    turnNanos = MICROSECONDS.toNanos(turnMicros);
    restNanos = MICROSECONDS.toNanos(restMicros);
    this.busyCommands = busyCommands;
  }

  /**
   * A small share of the engine's time. That also paces the thread and the disk behind a snapshot,
   * which would otherwise compete with clients for the processors.
   */
  public static Courtesy ofSnapshots(Engine engine) {
    return new Courtesy(engine, /* turnMicros= */ 200, /* restMicros= */ 1000, 2);
  }

  /**
   * For the work that nobody waits for, all together: about half of the time. The system lets a
   * thread that sleeps go first, whereas one that never does must queue behind the JIT's threads.
   */
  static Courtesy ofChores(Engine engine) {
    return new Courtesy(engine, /* turnMicros= */ 400, /* restMicros= */ 500, 1);
  }

  /** Has the job take a step, unless it is to rest. Says whether it could go on at once. */
  public boolean takeTurn(Housekeeping.Job job) {
    long start = System.nanoTime();
    if (start - restsUntilNanos < 0) {
      return false;
    }
    boolean more = job.step();
    long end = System.nanoTime();
    workedNanos += end - start;
    if (workedNanos < turnNanos) {
      return more;
    }
    workedNanos = 0;
    boolean clientsAreBusy = engine.stats().commands - commandsAtRest >= busyCommands;
    commandsAtRest = engine.stats().commands;
    if (clientsAreBusy) {
      restsUntilNanos = end + restNanos;
      engine.housekeeping().wakeIn(restNanos);
    }
    return more && !clientsAreBusy;
  }
}
