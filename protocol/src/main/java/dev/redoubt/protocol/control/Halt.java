package dev.redoubt.protocol.control;

import org.slf4j.LoggerFactory;

/** The failover protocol is safe when a process crashes, but not when one runs on half broken. */
public final class Halt {
  private Halt() {}

  /** Ends the process. The result is there to be thrown, so that the compiler knows. */
  public static RuntimeException because(RuntimeException cause) {
    LoggerFactory.getLogger(Halt.class).error("Stopping: {}", cause.getMessage(), cause);
    Runtime.getRuntime().halt(1);
    return cause;
  }
}
