package dev.redoubt.protocol;

/** A running node or sentinel. */
public interface Service extends AutoCloseable {
  /** Returns once a client has sent {@code SHUTDOWN} or {@link #close} has been called. */
  void awaitShutdown() throws InterruptedException;

  /** Stops serving and releases the ports. Calling it again does nothing. */
  @Override
  void close();
}
