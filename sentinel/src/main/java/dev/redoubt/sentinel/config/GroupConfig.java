package dev.redoubt.sentinel.config;

import dev.redoubt.protocol.Endpoint;

/**
 * How to watch one group.
 *
 * @param entry any node of the group, through which the rest are found
 */
public record GroupConfig(String name, Endpoint entry, int quorum, int downAfterMillis) {
  @Override
  public String toString() {
    return name;
  }
}
