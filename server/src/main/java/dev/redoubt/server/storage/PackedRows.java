package dev.redoubt.server.storage;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.memory.Row;
import java.util.BitSet;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A small collection as {@link Row}s end to end in its entry, in the order that the caller gives
 * them. A missing key has none.
 *
 * <pre>
 * | count, written like a blob's length (1 or 5) | row | row | ..
 * </pre>
 */
final class PackedRows implements MemberRows {
  /** Whatever the settings allow, offsets within a value stay far from overflowing. */
  private static final int MAX_BYTES = 1 << 29;

  private final Entry entry;
  private final Encoding encoding;
  private final int width;

  PackedRows(Entry entry, Encoding encoding, int width) {
    this.entry = entry;
    this.encoding = encoding;
    this.width = width;
  }

  @Override
  public long size() {
    return count();
  }

  long first() {
    return entry.exists() ? entry.value() + Blob.prefixBytes(count()) : end();
  }

  long next(long row) {
    return Row.end(row, width);
  }

  /** The address after the last row. */
  long end() {
    return entry.value() + entry.valueLength();
  }

  long at(long index) {
    long row = first();
    for (long i = 0; i < index; i++) {
      row = next(row);
    }
    return row;
  }

  @Override
  public long find(Slice name) {
    return entry.rulesOut(name) ? 0 : Row.find(first(), end(), width, name);
  }

  @Override
  public void forEach(LongConsumer visitor) {
    for (long row = first(), end = end(); row < end; row = next(row)) {
      visitor.accept(row);
    }
  }

  @Override
  public long list(long position, int count, MemberBatch batch) {
    long row = position == 0 ? first() : position;
    long end = end();
    for (int i = 0; i < count && row < end; i++, row = next(row)) {
      batch.add(row);
    }
    return row < end ? row : 0;
  }

  @Override
  public void match(MemberBatch batch) {
    long first = first();
    long end = end();
    for (int i = 0; i < batch.size(); i++) {
      batch.setMatch(i, Row.find(first, end, width, batch.member(i)));
    }
  }

  @Override
  public long random(RandomGenerator random) {
    return at(random.nextInt(count()));
  }

  @Override
  public void draw(long count, RandomGenerator random, LongConsumer visitor) {
    long[] rows = LongStream.iterate(first(), row -> row < end(), this::next).toArray();
    for (long i = 0; i < count; i++) {
      visitor.accept(rows[random.nextInt(rows.length)]);
    }
  }

  /** To draw a single row would take a walk too. */
  @Override
  public void sample(long count, RandomGenerator random, LongConsumer visitor) {
    Sampling.sift(this, count, random, visitor);
  }

  /** The other rows close up in the same walk. */
  @Override
  public void take(long count, RandomGenerator random, LongConsumer visitor) {
    BitSet picks = Sampling.indexes((int) count, count(), random);
    entry.beforeChange();
    long row = first();
    long gap = row;
    for (int i = 0, passed = picks.length(); i < passed; i++) {
      long bytes = next(row) - row;
      if (picks.get(i)) {
        visitor.accept(row);
      } else {
        Memory.copy(row, gap, bytes);
        gap += bytes;
      }
      row += bytes;
    }
    remove(gap, row, (int) count);
  }

  boolean hasRoomFor(long bytes) {
    return entry.valueLength() + bytes < MAX_BYTES;
  }

  /** Starts again with no row. A structure that the old value led to is the caller's to free. */
  void clear() {
    Blob.writePrefix(entry.recode(encoding, Blob.prefixBytes(0)), 0);
  }

  /** Has {@code restart} give the entry a new value, and then shows copies of the old rows. */
  void dissolve(Runnable restart, LongConsumer visitor) {
    long bytes = end() - first();
    long copy = entry.heap.allocator().duplicate(first(), bytes);
    restart.run();
    for (long row = copy; row < copy + bytes; row = next(row)) {
      visitor.accept(row);
    }
    entry.heap.allocator().free(copy, bytes);
  }

  /** Adds a row before another, or at {@link #end}. */
  void insert(long before, Slice name, @Nullable Slice value) {
    int bytes = Row.size(name, value);
    if (entry.exists()) {
      Row.write(entry.splice(offsetOf(before), 0, bytes), name, value);
      addToCount(1);
    } else {
      long start = entry.recode(encoding, Blob.prefixBytes(1) + bytes);
      Row.write(Blob.writePrefix(start, 1), name, value);
    }
    entry.noteName(name);
  }

  void setValue(long row, Slice value) {
    long blob = Blob.end(row);
    int oldBytes = Blob.size(Blob.length(blob));
    Blob.write(entry.splice(offsetOf(blob), oldBytes, Blob.size(value.length())), value);
  }

  /**
   * Moves a row to just before another, or to {@link #end}. Its entry must be marked as changed.
   */
  void move(long row, long before) {
    long bytes = next(row) - row;
    if (before == row || before == row + bytes) {
      return;
    }
    long copy = entry.heap.allocator().duplicate(row, bytes);
    if (before < row) {
      Memory.copy(before, before + bytes, row - before);
      Memory.copy(copy, before, bytes);
    } else {
      Memory.copy(row + bytes, row, before - row - bytes);
      Memory.copy(copy, before - bytes, bytes);
    }
    entry.heap.allocator().free(copy, bytes);
  }

  @Override
  public void remove(long row) {
    remove(row, next(row), 1);
  }

  /** Removes the {@code rows} rows that lie between two addresses, and the key with the last. */
  void remove(long from, long to, int rows) {
    if (rows == count()) {
      entry.deleteEmptied();
    } else {
      entry.splice(offsetOf(from), (int) (to - from), 0);
      addToCount(-rows);
    }
  }

  private int count() {
    return entry.exists() ? Blob.length(entry.value()) : 0;
  }

  private void addToCount(int change) {
    int old = count();
    int count = old + change;
    if (Blob.prefixBytes(count) != Blob.prefixBytes(old)) {
      entry.splice(0, Blob.prefixBytes(old), Blob.prefixBytes(count));
    }
    Blob.writePrefix(entry.value(), count);
  }

  private int offsetOf(long address) {
    return (int) (address - entry.value());
  }
}
