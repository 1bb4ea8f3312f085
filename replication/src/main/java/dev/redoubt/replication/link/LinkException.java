package dev.redoubt.replication.link;

/** The other end refused, or said something that it should not have. */
final class LinkException extends RuntimeException {
  LinkException(String message) {
    super(message);
  }

  /** Words for the log about why a link ended. */
  static String describe(Throwable cause) {
    return cause.getMessage() == null ? cause.toString() : cause.getMessage();
  }
}
