package dev.redoubt.protocol;

/** Where a process takes clients. The host stays a name, and is resolved at each connection. */
public record Endpoint(String host, int port) {
  @Override
  public String toString() {
    return host + ":" + port;
  }
}
