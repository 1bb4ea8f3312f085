package dev.redoubt.replication.link;

import dev.redoubt.protocol.Endpoint;

/** What links need of a node's settings. They ask at each use, so a change applies at once. */
public interface LinkSettings {
  /** Where this node takes clients. */
  int listeningPort();

  /** Where clients are to look for it. The host is empty if it is the one that peers see. */
  Endpoint announcedAddress();

  /** Empty if the primary needs none. */
  String primaryPassword();

  int timeoutSeconds();

  LagLimit lagLimit();

  /**
   * A replica is dropped when it is {@code hardBytes} behind, or stays {@code softBytes} behind for
   * {@code softSeconds}. A size of zero is no limit.
   */
  record LagLimit(long hardBytes, long softBytes, int softSeconds) {}
}
