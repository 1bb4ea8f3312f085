package dev.redoubt.protocol;

import java.util.regex.Pattern;

/** Where a process takes clients. The host stays a name, and is resolved at each connection. */
public record Endpoint(String host, int port) {
  private static final Pattern HOST = Pattern.compile("[!-~&&[^,=]]{1,255}");

  /**
   * A host is shown in the lines of {@code INFO}, which spaces, commas and the like would break.
   */
  public static boolean isHost(String word) {
    return HOST.matcher(word).matches();
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
