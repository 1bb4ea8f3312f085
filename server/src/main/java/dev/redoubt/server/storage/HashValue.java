package dev.redoubt.server.storage;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.memory.Row;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A key seen as a hash. It is packed, in the order of insertion, until it outgrows the limits, and
 * a table from then on. Visitors get a field and its value for the length of the visit, and must
 * not write to the hash.
 */
public final class HashValue {
  private final Entry entry;
  private final EncodingLimits limits;
  private final PackedRows packed;
  private final TableRows table;
  private final Slice fieldView = new Slice();
  private final Slice valueView = new Slice();

  HashValue(Entry entry) {
    this.entry = entry;
    this.limits = entry.heap.limits();
    this.packed = new PackedRows(entry, Encoding.PACKED_HASH, Row.NAME_AND_VALUE);
    this.table = new TableRows(entry, Encoding.TABLE_HASH, TableRows.OF_PAIRS);
  }

  public long size() {
    return rows().size();
  }

  /** The value lasts until the next call on this hash. */
  public @Nullable Slice get(Slice field) {
    long row = rows().find(field);
    return row == 0 ? null : Blob.read(row + Blob.size(field.length()), valueView);
  }

  /** Announces that {@code fields} fields, at least one, are about to be put. */
  public void expect(long fields) {
    if (fields > limits.hashMaxListpackEntries && !table.isInUse()) {
      table.convert(packed);
    }
  }

  /** Says whether the field is new. */
  public boolean put(Slice field, Slice value) {
    if (!table.isInUse()) {
      if (canPack(field, value)) {
        return putPacked(field, value);
      }
      table.convert(packed);
    }
    long row = table.find(field);
    if (row == 0) {
      table.insert(field, value);
    } else {
      table.setValue(row, field, value);
    }
    return row == 0;
  }

  public void putInteger(Slice field, long number) {
    put(field, entry.heap.speller().spell(number, valueView));
  }

  public void putDecimal(Slice field, byte[] text) {
    long copy = entry.heap.allocator().allocate(text.length);
    Memory.copy(text, 0, copy, text.length);
    put(field, valueView.set(copy, text.length));
    entry.heap.allocator().free(copy, text.length);
  }

  /** Says whether the field was there. */
  public boolean remove(Slice field) {
    long row = rows().find(field);
    if (row != 0) {
      rows().remove(row);
    }
    return row != 0;
  }

  public void forEach(BiConsumer<Slice, Slice> visitor) {
    rows().forEach(showingRowsTo(visitor));
  }

  /** As {@link Database#scan}. */
  public long scan(long cursor, long count, BiConsumer<Slice, Slice> visitor) {
    return rows().scan(cursor, count, showingRowsTo(visitor));
  }

  public @Nullable Slice randomField(RandomGenerator random) {
    return entry.exists() ? rows().name(rows().random(random), fieldView) : null;
  }

  /** Visits {@code count} different random fields, or all if there are no more than that. */
  public void sample(long count, RandomGenerator random, BiConsumer<Slice, Slice> visitor) {
    rows().sample(count, random, showingRowsTo(visitor));
  }

  /** Visits {@code count} random fields, each chosen afresh. An empty hash allows only 0. */
  public void draw(long count, RandomGenerator random, BiConsumer<Slice, Slice> visitor) {
    rows().draw(count, random, showingRowsTo(visitor));
  }

  private boolean canPack(Slice field, Slice value) {
    return Math.max(field.length(), value.length()) <= limits.hashMaxListpackValue
        && packed.hasRoomFor(Row.size(field, value));
  }

  private boolean putPacked(Slice field, Slice value) {
    long row = packed.find(field);
    if (row == 0) {
      packed.insert(packed.end(), field, value);
    } else {
      packed.setValue(row, value);
    }
    expect(packed.size());
    return row == 0;
  }

  private Rows rows() {
    return table.isInUse() ? table : packed;
  }

  private LongConsumer showingRowsTo(BiConsumer<Slice, Slice> visitor) {
    return row -> visitor.accept(Blob.read(row, fieldView), Blob.read(Blob.end(row), valueView));
  }
}
