package dev.redoubt.server.tracking;

import java.util.Arrays;

/**
 * The ids of the clients that have read one key, in order. A set of boxed ids cost each read
 * several cache misses.
 */
final class Readers {
  private static final int FIRST_CAPACITY = 2;
  private static final int KEPT_CAPACITY = 16;

  private long[] ids = new long[FIRST_CAPACITY];
  private int size;

  int size() {
    return size;
  }

  long get(int index) {
    return ids[index];
  }

  void clear() {
    size = 0;
    if (ids.length > KEPT_CAPACITY) {
      ids = new long[FIRST_CAPACITY];
    }
  }

  /** Says whether it is new. */
  boolean add(long id) {
    int place = -1 - Arrays.binarySearch(ids, 0, size, id);
    if (place < 0) {
      return false;
    }
    if (size == ids.length) {
      ids = Arrays.copyOf(ids, 2 * size);
    }
    System.arraycopy(ids, place, ids, place + 1, size++ - place);
    ids[place] = id;
    return true;
  }
}
