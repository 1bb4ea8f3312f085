package dev.redoubt.server.storage.stream;

/** What removing an entry does about the groups that still refer to it. */
public enum References {
  /** It stays pending. */
  KEEPREF,
  /** It stops being pending. */
  DELREF,
  /** It is not removed until every group has read and acknowledged it. */
  ACKED
}
