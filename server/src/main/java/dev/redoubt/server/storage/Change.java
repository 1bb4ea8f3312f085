package dev.redoubt.server.storage;

/** What can have happened to an {@link Entry}, for those who tell others of it. */
@SuppressWarnings("EnumOrdinal")
public enum Change {
  /** Nothing but the groups or counters of a stream changed, which disturbs no watcher. */
  BOOKKEEPING,
  /** A whole value took the place of whatever the key held, if anything. */
  REPLACED,
  /** The last element of a collection was removed. */
  EMPTIED,
  /** The value went to another key. */
  MOVED_AWAY,
  /** A deadline was set or removed. */
  RETIMED;

  final int bit = 1 << ordinal();
}
