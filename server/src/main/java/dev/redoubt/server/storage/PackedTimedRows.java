package dev.redoubt.server.storage;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Allocator;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.memory.Row;
import java.util.Arrays;
import java.util.function.LongConsumer;

/**
 * A small hash whose fields may expire. The rows are in order of deadline, those without one last,
 * and each value ends in six more bytes.
 *
 * <pre>
 * | field blob | length | value | deadline plus one, so 0 for none (6) |
 * </pre>
 */
final class PackedTimedRows implements TimedRows {
  private static final int DEADLINE_BYTES = 6;

  private final Entry entry;
  private final Allocator allocator;
  private final PackedRows rows;
  private final Slice stored = new Slice();
  private final Slice stamped = new Slice();

  PackedTimedRows(Entry entry) {
    this.entry = entry;
    this.allocator = entry.heap.allocator();
    this.rows = new PackedRows(entry, Encoding.PACKED_TIMED_HASH, Row.NAME_AND_VALUE);
  }

  static long earliest(long header) {
    return deadlineOf(header + Blob.prefixBytes(Blob.length(header)));
  }

  /** Takes over the rows of the same entry, which have no deadlines. */
  void convert(PackedRows plain) {
    Slice field = new Slice();
    plain.dissolve(
        rows::clear,
        row -> put(0, Blob.read(row, field), Blob.read(Blob.end(row), stored), Entry.NEVER));
  }

  @Override
  public PackedRows rows() {
    return rows;
  }

  /** Those with deadlines come last to first, since each is put before its equals. */
  @Override
  public void forEachToRebuild(LongConsumer visitor) {
    long[] timed = new long[(int) countBefore(Entry.NEVER)];
    long row = rows.first();
    for (int i = timed.length - 1; i >= 0; i--) {
      timed[i] = row;
      row = rows.next(row);
    }
    Arrays.stream(timed).forEach(visitor);
    for (; row < rows.end(); row = rows.next(row)) {
      visitor.accept(row);
    }
  }

  @Override
  public Slice value(long row, Slice view) {
    Blob.read(Blob.end(row), view);
    return view.set(view.address(), view.length() - DEADLINE_BYTES);
  }

  @Override
  public long deadline(long row) {
    return deadlineOf(row);
  }

  @Override
  public long earliestRow() {
    return rows.first();
  }

  @Override
  public long countBefore(long time) {
    long count = 0;
    for (long row = rows.first(); isBefore(row, time); row = rows.next(row)) {
      count++;
    }
    return count;
  }

  @Override
  public void put(long row, Slice field, Slice value, long deadline) {
    int length = value.length() + DEADLINE_BYTES;
    long copy = allocator.allocate(length);
    value.copyTo(copy);
    putDeadline(copy + length, deadline);
    stamped.set(copy, length);
    if (row == 0) {
      rows.insert(placeFor(deadline, rows.first()), field, stamped);
    } else {
      long oldDeadline = deadlineOf(row);
      long offset = row - rows.first();
      rows.setValue(row, stamped);
      if (deadline != oldDeadline) {
        reorder(rows.first() + offset, oldDeadline);
      }
    }
    allocator.free(copy, length);
  }

  @Override
  public void setDeadline(long row, Slice field, long deadline) {
    long oldDeadline = deadlineOf(row);
    entry.beforeChange();
    putDeadline(rows.next(row), deadline);
    if (deadline != Entry.NEVER || oldDeadline != Entry.NEVER) {
      reorder(row, oldDeadline);
    }
  }

  @Override
  public void remove(long row) {
    rows.remove(row);
  }

  /** Moves the first row that has this deadline behind the others that have it. */
  void rotate(long deadline) {
    long row = placeFor(deadline, rows.first());
    rows.move(row, placeFor(deadline + 1, row));
  }

  /** As in Redis, a row that is given a deadline goes before all others that have the same. */
  private void reorder(long row, long oldDeadline) {
    boolean isLater = Long.compareUnsigned(deadlineOf(row), oldDeadline) > 0;
    long from = isLater ? rows.next(row) : rows.first();
    rows.move(row, placeFor(deadlineOf(row), from));
  }

  private long placeFor(long deadline, long from) {
    long end = rows.end();
    // A new deadline is most often the latest.
    if (deadline == Entry.NEVER || from == end || endsBefore(end, deadline)) {
      return end;
    }
    long row = from;
    while (row < end) {
      long next = rows.next(row);
      if (!endsBefore(next, deadline)) {
        break;
      }
      row = next;
    }
    return row;
  }

  private boolean isBefore(long row, long time) {
    return row < rows.end() && endsBefore(rows.next(row), time);
  }

  /** Of the row that ends at an address. Compared as unsigned, no deadline is later than any. */
  private static boolean endsBefore(long rowEnd, long time) {
    return Long.compareUnsigned(getDeadline(rowEnd), time) < 0;
  }

  private static void putDeadline(long rowEnd, long deadline) {
    Memory.putUpTo8(rowEnd - DEADLINE_BYTES, DEADLINE_BYTES, deadline + 1);
  }

  private static long deadlineOf(long row) {
    return getDeadline(Row.end(row, Row.NAME_AND_VALUE));
  }

  private static long getDeadline(long rowEnd) {
    return Memory.getUpTo7(rowEnd - DEADLINE_BYTES, DEADLINE_BYTES) - 1;
  }
}
