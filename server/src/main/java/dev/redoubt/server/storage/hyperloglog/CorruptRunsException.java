package dev.redoubt.server.storage.hyperloglog;

/** The runs of a sparse HyperLogLog do not add up to its registers. */
public final class CorruptRunsException extends RuntimeException {
  CorruptRunsException() {
    super(null, null, false, false);
  }
}
