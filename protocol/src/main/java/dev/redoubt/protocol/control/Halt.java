package dev.redoubt.protocol.control;

import org.slf4j.LoggerFactory;

/** The failover protocol is safe when a process crashes, but not when one runs on half broken. */
public final class Halt {
  private static final int EXIT_BROKEN = 70;

  private Halt() {}

  /** Ends the process if the step throws. */
  public static void ifItFails(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | Error e) {
      LoggerFactory.getLogger(Halt.class).error("Stopping: {}", e.getMessage(), e);
      Runtime.getRuntime().halt(EXIT_BROKEN);
    }
  }
}
