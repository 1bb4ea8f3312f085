package dev.redoubt.server.command;

/** The positions in a collection that two inclusive indexes select. */
public record IndexRange(long first, long count) {
  /** A negative index counts from the end, and what lies outside the collection is left out. */
  public static IndexRange of(long start, long stop, long size) {
    long first = start < 0 ? Math.max(start + size, 0) : start;
    long last = stop < 0 ? stop + size : Math.min(stop, size - 1);
    return new IndexRange(first, first > last ? 0 : last - first + 1);
  }
}
