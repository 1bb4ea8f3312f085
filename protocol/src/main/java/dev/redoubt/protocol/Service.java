package dev.redoubt.protocol;

/** A running node or sentinel. */
public interface Service extends AutoCloseable {
  /** Runs {@code action}, on any thread, once the data is loaded. That may be now, or never. */
  default void whenReady(Runnable action) {
    action.run();
  }

  /**
   * Returns once a client has sent {@code SHUTDOWN} or {@link #close} has been called.
   *
   * @throws StartupException if the part of the start that goes on in the background has failed
   */
  void awaitShutdown() throws InterruptedException;

  /**
   * A signal asks the process to stop. Returns once the service may be closed, which for one that
   * would lose data by it may be never.
   */
  default void prepareToClose() throws InterruptedException {}

  /** Stops serving and releases the ports. Calling it again does nothing. */
  @Override
  void close();
}
