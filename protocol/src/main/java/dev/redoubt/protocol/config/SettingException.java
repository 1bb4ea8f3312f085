package dev.redoubt.protocol.config;

/** A refused {@code CONFIG SET}. The message is the error reply, {@code ERR} included. */
public final class SettingException extends RuntimeException {
  private SettingException(String reply) {
    super(reply);
  }

  static SettingException unknown(String name) {
    return new SettingException(
        "ERR Unknown option or number of arguments for CONFIG SET - '" + name + "'");
  }

  static SettingException refused(String name, String reason) {
    return new SettingException(
        "ERR CONFIG SET failed (possibly related to argument '" + name + "') - " + reason);
  }
}
