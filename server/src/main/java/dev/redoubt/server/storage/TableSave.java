package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.table.Gatherer;
import dev.redoubt.server.storage.table.HashTable;
import dev.redoubt.server.storage.tree.Element;
import java.util.BitSet;

/**
 * Saves a hash, set or sorted set, whose members may come in any order. Their hashes are cut into
 * ranges, and a write to a member first saves that member's range.
 */
final class TableSave extends PiecewiseSave {
  /** Up to twice as many: enough to overlap their cache misses, few enough for a write to wait. */
  private static final int MEMBERS_PER_RANGE = 12;

  private final int ranges;
  private final long cursorsPerRange;
  private final BitSet saved;
  private final Gatherer gatherer;
  private final Slice name = new Slice();
  private final Slice value = new Slice();
  private int next;

  TableSave(Entry entry, Pieces pieces) {
    super(entry, pieces);
    ranges = (int) Long.highestOneBit(Math.max(1, members(entry) / MEMBERS_PER_RANGE));
    cursorsPerRange = HashTable.END / ranges;
    saved = new BitSet(ranges);
    gatherer = new Gatherer();
  }

  static long members(Entry entry) {
    return HashTable.size(entry.value());
  }

  void beforeChange(Slice member) {
    Entry entry = live();
    int range = rangeOf(entry, member);
    if (!saved.get(range)) {
      save(entry, range);
    }
  }

  @Override
  boolean saveNext() {
    next = saved.nextClearBit(next);
    if (next < ranges) {
      save(live(), next);
    }
    return next < ranges;
  }

  private void save(Entry entry, int range) {
    saved.set(range);
    long start = range * cursorsPerRange;
    gatherer.scan(entry.value(), start, start + cursorsPerRange, Long.MAX_VALUE);
    for (int i = 0; i < gatherer.size(); i++) {
      long row = gatherer.record(i);
      // A table that has shrunk scans more coarsely than the ranges are cut.
      if (rangeOf(entry, Blob.read(row, name)) == range) {
        saveRow(entry, row);
      }
    }
  }

  private void saveRow(Entry entry, long row) {
    switch (entry.type()) {
      case SET -> pieces.element(name);
      case ZSET -> pieces.scored(name, Element.score(row));
      default ->
          pieces.field(
              name,
              Blob.read(Blob.end(row), value),
              entry.timesFields() ? entry.asHash().timed().form().deadline(row) : Entry.NEVER);
    }
  }

  private int rangeOf(Entry entry, Slice member) {
    return (int) (HashTable.cursorOf(entry.value(), member.hash()) / cursorsPerRange);
  }
}
