package dev.redoubt.server.storage;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.memory.Relocation;
import dev.redoubt.server.storage.table.HashTable;
import dev.redoubt.server.storage.tree.Element;

/**
 * A large hash whose fields may expire: the usual table, and a sorted set of just the fields that
 * have deadlines. So the first deadline takes no time however large the hash is, other fields cost
 * nothing more, and the expired ones can be counted without a walk.
 *
 * <pre>
 * | hash table | sorted set, scored by deadline | earliest deadline (8) |
 * </pre>
 */
final class TableTimedRows implements TimedRows {
  private static final int INDEX = HashTable.HEADER_BYTES;
  private static final int EARLIEST = INDEX + IndexedSortedSet.HEADER_BYTES;
  private static final int HEADER_BYTES = EARLIEST + Long.BYTES;

  /** Takes the place of the earliest deadline once the sorted set has been freed. */
  private static final long INDEX_FREED = Long.MIN_VALUE;

  static final Structure STRUCTURE =
      new Structure() {
        @Override
        public boolean releaseSome(Heap heap, long header) {
          if (earliest(header) != INDEX_FREED
              && !IndexedSortedSet.STRUCTURE.releaseSome(heap, header + INDEX)) {
            return false;
          }
          Memory.putLong(header + EARLIEST, INDEX_FREED);
          return TableRows.OF_PAIRS.releaseSome(heap, header);
        }

        @Override
        public void duplicate(Heap heap, long header) {
          TableRows.OF_PAIRS.duplicate(heap, header);
          IndexedSortedSet.STRUCTURE.duplicate(heap, header + INDEX);
        }

        @Override
        public boolean relocate(Heap heap, long header, Relocation relocation) {
          return relocation.inTurn(
              () -> TableRows.OF_PAIRS.relocate(heap, header, relocation),
              () -> IndexedSortedSet.STRUCTURE.relocate(heap, header + INDEX, relocation));
        }

        @Override
        public long footprintBytes(long header, long samples) {
          return TableRows.OF_PAIRS.footprintBytes(header, samples)
              + IndexedSortedSet.STRUCTURE.footprintBytes(header + INDEX, samples);
        }

        @Override
        public boolean beginsWithTable() {
          return true;
        }
      };

  private final Entry entry;
  private final TableRows rows;
  private final IndexedSortedSet index;
  private final Slice name = new Slice();

  TableTimedRows(Entry entry, TableRows rows) {
    this.entry = entry;
    this.rows = rows;
    this.index = new IndexedSortedSet(entry, INDEX);
  }

  static long earliest(long header) {
    return Memory.getLong(header + EARLIEST);
  }

  /** Adds to the entry's table what deadlines need. */
  void extend() {
    IndexedSortedSet.create(entry.heap, entry.splice(INDEX, 0, HEADER_BYTES - INDEX));
    Memory.putLong(entry.value() + EARLIEST, Entry.NEVER);
    entry.relabel(Encoding.TABLE_TIMED_HASH);
  }

  /** Takes over the rows of the same entry. */
  void convert(PackedTimedRows packed) {
    Slice field = new Slice();
    Slice value = new Slice();
    packed
        .rows()
        .dissolve(
            () -> {
              rows.clear();
              extend();
            },
            row -> put(0, Blob.read(row, field), packed.value(row, value), packed.deadline(row)));
  }

  @Override
  public Rows rows() {
    return rows;
  }

  @Override
  public Slice value(long row, Slice view) {
    return Blob.read(Blob.end(row), view);
  }

  @Override
  public long deadline(long row) {
    long element = index.find(Blob.read(row, name));
    return element == 0 ? Entry.NEVER : (long) Element.score(element);
  }

  @Override
  public long earliestRow() {
    return rows.find(Blob.read(earliestElement(), name));
  }

  @Override
  public long countBefore(long time) {
    return index.countBelow((double) time, false);
  }

  @Override
  public void put(long row, Slice field, Slice value, long deadline) {
    if (row == 0) {
      rows.insert(field, value);
    } else {
      rows.setValue(row, field, value);
    }
    setDeadline(row, field, deadline);
  }

  @Override
  public void setDeadline(long row, Slice field, long deadline) {
    long element = row == 0 ? 0 : index.find(field);
    long old = element == 0 ? Entry.NEVER : (long) Element.score(element);
    if (old == deadline) {
      return;
    }
    if (deadline == Entry.NEVER) {
      index.unlink(element);
    } else if (element == 0) {
      index.insert(field, (double) deadline);
    } else {
      index.rescore(element, field, (double) deadline);
    }
    long earliest = earliest(entry.value());
    if (old == earliest || Long.compareUnsigned(deadline, earliest) < 0) {
      Memory.putLong(
          entry.value() + EARLIEST,
          index.size() == 0 ? Entry.NEVER : (long) Element.score(earliestElement()));
    }
  }

  @Override
  public void remove(long row) {
    if (rows.size() > 1) {
      setDeadline(row, Blob.read(row, name), Entry.NEVER);
    }
    rows.remove(row);
  }

  private long earliestElement() {
    index.rewind();
    return index.elementAt(0);
  }
}
