package dev.redoubt.server.persistence;

/** RDB data is damaged, or holds something that cannot be loaded. */
public final class RdbException extends RuntimeException {
  RdbException(String message) {
    super(message);
  }

  RdbException(String message, RdbException cause) {
    super(message, cause);
  }
}
