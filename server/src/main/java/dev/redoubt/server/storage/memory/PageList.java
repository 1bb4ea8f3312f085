package dev.redoubt.server.storage.memory;

import dev.redoubt.bytes.Memory;

/** Pages that are linked through their first bytes, and a walk that survives their removal. */
final class PageList {
  private static final int NEXT = 0;
  private static final int PREVIOUS = NEXT + Long.BYTES;
  static final int LINK_BYTES = PREVIOUS + Long.BYTES;

  private long first;
  private long upcoming;
  private int size;

  /** 0 if there is none. */
  long first() {
    return first;
  }

  int size() {
    return size;
  }

  void addFirst(long page) {
    Memory.putLong(page + NEXT, first);
    Memory.putLong(page + PREVIOUS, 0);
    if (first != 0) {
      Memory.putLong(first + PREVIOUS, page);
    }
    first = page;
    size++;
  }

  void remove(long page) {
    long next = Memory.getLong(page + NEXT);
    long previous = Memory.getLong(page + PREVIOUS);
    if (next != 0) {
      Memory.putLong(next + PREVIOUS, previous);
    }
    if (previous != 0) {
      Memory.putLong(previous + NEXT, next);
    } else {
      first = next;
    }
    if (upcoming == page) {
      upcoming = next;
    }
    size--;
  }

  void beginWalk() {
    upcoming = first;
  }

  /** The next page of the walk, or 0 after the last. */
  long next() {
    long page = upcoming;
    upcoming = page == 0 ? 0 : Memory.getLong(page + NEXT);
    return page;
  }
}
