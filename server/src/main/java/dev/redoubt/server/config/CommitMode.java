package dev.redoubt.server.config;

/** When the primary of a group answers a write. */
public enum CommitMode {
  /** Once every in-sync replica has it. */
  SYNC,
  /** At once, so a failover may lose it. */
  ASYNC
}
