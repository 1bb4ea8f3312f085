package dev.redoubt.server.engine;

/** Decides when replies that show data may leave. It is asked with the engine held. */
public interface ReplyGate {
  /**
   * Once this has said no, it is asked again at each {@link Outbox#releaseHeld}.
   *
   * @param offset how much of the log the replies reveal; it may still be pending in the journal
   * @param ranAtNanos a {@link System#nanoTime} after their commands ran
   */
  boolean admits(long offset, long ranAtNanos);
}
