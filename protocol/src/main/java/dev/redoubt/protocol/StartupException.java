package dev.redoubt.protocol;

/**
 * A process cannot start for a reason that its user can mend. The message is all they are shown.
 */
public class StartupException extends RuntimeException {
  public StartupException(String message) {
    super(message);
  }

  public StartupException(String message, Throwable cause) {
    super(message, cause);
  }
}
