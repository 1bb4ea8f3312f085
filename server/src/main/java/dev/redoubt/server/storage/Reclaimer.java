package dev.redoubt.server.storage;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.LongPredicate;

/** Frees deleted keys: a small one at once, a large one or a whole table a piece at a time. */
final class Reclaimer {
  /** A step frees at least about this many members of a large collection. */
  private static final int MEMBERS_PER_STEP = 200;

  private final Heap heap;
  private final LongPredicate keeper;
  private final Queue<Long> records = new ArrayDeque<>();
  private final Queue<KeyTable> tables = new ArrayDeque<>();
  private long finished;

  /** {@code keeper} may claim a record, and then discards it again when it has done with it. */
  Reclaimer(Heap heap, LongPredicate keeper) {
    this.keeper = keeper;
    this.heap = heap;
  }

  void discard(long record) {
    if (keeper.test(record)) {
      return;
    }
    Structure structure = KeyRecord.encoding(KeyRecord.meta(record)).structure;
    if (structure == null || structure.releaseSome(heap, KeyRecord.value(record))) {
      heap.allocator().free(record, KeyRecord.size(record));
    } else {
      records.add(record);
    }
  }

  void discard(KeyTable table) {
    if (table.isInSnapshot() || !table.releaseSome(this::discard)) {
      tables.add(table);
    }
  }

  int pending() {
    return records.size() + tables.size();
  }

  long finished() {
    return finished;
  }

  /**
   * Frees about as many members as a command is about to store. Otherwise a stream of such commands
   * outruns the background work, and each builds in memory that has long left the cache.
   */
  void makeWayFor(long members) {
    // Not of a flushed table, one step of which frees hundreds of keys.
    for (long left = members; left > 0 && !records.isEmpty(); left -= MEMBERS_PER_STEP) {
      reclaimSome();
    }
  }

  /** Says whether there was anything that could be freed. */
  boolean reclaimSome() {
    if (!records.isEmpty()) {
      int pending = pending();
      discard(records.remove());
      finished += pending - pending();
      return true;
    }
    for (KeyTable table : tables) {
      if (!table.isInSnapshot()) {
        tables.remove(table);
        int others = tables.size();
        discard(table);
        finished += tables.size() == others ? 1 : 0;
        return true;
      }
    }
    return false;
  }
}
