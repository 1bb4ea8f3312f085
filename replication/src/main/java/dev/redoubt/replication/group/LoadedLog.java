package dev.redoubt.replication.group;

/** How far the log that a node loaded at its start can be trusted. */
public enum LoadedLog {
  /** The last run stopped in good order, having logged all that it had received. */
  CLEANLY_STOPPED,

  /**
   * The last run ended abruptly, but nothing that it wrote was lost. That is every write that it
   * acknowledged as a primary. A replica acknowledges before it writes.
   */
  ALL_WRITTEN,

  /** The end may be missing. */
  DOUBTFUL
}
