package dev.redoubt.protocol.control;

import org.slf4j.LoggerFactory;

/**
 * A crash is safe. Running on half broken is not: data that may be half-changed must be neither
 * served nor replicated, and the failover protocol allows for no such process.
 */
public final class Halt {
  private static final int EXIT_BROKEN = 70;

  private Halt() {}

  /** Ends the process. The result is for the caller to throw, so that its path visibly ends. */
  public static Error after(String during, Throwable fault) {
    LoggerFactory.getLogger(Halt.class)
        .error("Stopping after a fault in {}: {}", during, fault.getMessage(), fault);
    Runtime.getRuntime().halt(EXIT_BROKEN);
    return new AssertionError(fault);
  }

  /** Ends the process if a step of the failover protocol throws. */
  public static void ifItFails(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | Error e) {
      throw after("keeping the group", e);
    }
  }
}
