package dev.redoubt.benchmark.workload;

/** The processes that a row needs. */
public enum Stage {
  /** The server that stays up from row to row, and so has seen every kind of command. */
  SHARED,
  /** The same, through its TLS port. */
  TLS,
  /** A new primary with two replicas. Redoubt's has three sentinels too, and holds its replies. */
  REPLICATED,
  /** A process that has just started, measured from its first request. */
  STARTED,
  /** A new replica that has just been made a primary, measured from its first request. */
  PROMOTED_EARLY,
  /** The same for one that has first been idle for long enough to warm itself up. */
  PROMOTED;

  public boolean isShared() {
    return this == SHARED || this == TLS;
  }

  public boolean isCold() {
    return this == STARTED || isPromoted();
  }

  public boolean isPromoted() {
    return this == PROMOTED_EARLY || this == PROMOTED;
  }
}
