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
 * a table from then on. Once a field is given a deadline, a {@link TimedHash} keeps the rows.
 * Visitors get a field and its value for the length of the visit, and must not write to the hash.
 */
public final class HashValue {
  /** The deadline of a field that does not exist. */
  public static final long NO_FIELD = -2;

  /** The latest that a field can expire, as in Redis. */
  public static final long MAX_DEADLINE = (1L << 46) - 1;

  public interface TimedVisitor {
    void visit(Slice field, Slice value, long deadline);
  }

  private final Entry entry;
  private final EncodingLimits limits;
  private final PackedRows packed;
  private final TableRows table;
  private final Slice fieldView = new Slice();
  private final Slice valueView = new Slice();
  private @Nullable TimedHash timed;

  HashValue(Entry entry) {
    this.entry = entry;
    this.limits = entry.heap.limits();
    this.packed = new PackedRows(entry, Encoding.PACKED_HASH, Row.NAME_AND_VALUE);
    this.table = new TableRows(entry, Encoding.TABLE_HASH, TableRows.OF_PAIRS);
  }

  public long size() {
    return rows().size();
  }

  /** A bookmark that stands for the field until the next write, or 0 if it is missing. */
  public long find(Slice field) {
    return rows().find(field);
  }

  /** The value lasts until the next call on this hash. */
  public @Nullable Slice get(Slice field) {
    return valueAt(find(field));
  }

  /** As {@link #get}, given what {@link #find} gave. */
  public @Nullable Slice valueAt(long bookmark) {
    if (bookmark == 0) {
      return null;
    }
    return entry.timesFields()
        ? timed().form().value(bookmark, valueView)
        : Blob.read(Blob.end(bookmark), valueView);
  }

  /** Announces to a missing hash that {@code fields} different fields are about to be put. */
  public void expectDistinct(long fields) {
    if (fields > limits.hashMaxListpackEntries) {
      table.clearFor(fields);
    } else {
      entry.expectNames(fields);
    }
  }

  /** Announces that {@code fields} fields, at least one, are about to be put. */
  public void expect(long fields) {
    if (fields <= limits.hashMaxListpackEntries || table.isInUse()) {
      entry.expectNames(fields);
      return;
    }
    if (entry.timesFields()) {
      timed().unpack();
    } else {
      table.convert(packed);
      table.expect(fields);
    }
  }

  /** Says whether the field is new. It has no deadline afterwards. */
  public boolean put(Slice field, Slice value) {
    if (!table.isInUse()) {
      if (entry.timesFields()) {
        return putTimed(field, value, Entry.NEVER);
      }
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

  /** The same with a deadline, which may be {@link Entry#NEVER} or {@link Entry#SAME_DEADLINE}. */
  public boolean put(Slice field, Slice value, long deadline) {
    if (entry.timesFields()) {
      return putTimed(field, value, deadline);
    }
    boolean isNew = put(field, value);
    if (deadline >= 0) {
      setDeadline(field, deadline);
    }
    return isNew;
  }

  /** The same, but the field goes behind the others that have its deadline, and not before them. */
  public boolean append(Slice field, Slice value, long deadline) {
    boolean isNew = put(field, value, deadline);
    if (deadline >= 0) {
      timed().moveBehindEquals(deadline);
    }
    return isNew;
  }

  /** Keeps the field's deadline. */
  public void putInteger(Slice field, long number) {
    put(field, entry.heap.speller().spell(number, valueView), Entry.SAME_DEADLINE);
  }

  /** Keeps the field's deadline. */
  public void putDecimal(Slice field, byte[] text) {
    long copy = entry.heap.allocator().allocate(text.length);
    Memory.copy(text, 0, copy, text.length);
    put(field, valueView.set(copy, text.length), Entry.SAME_DEADLINE);
    entry.heap.allocator().free(copy, text.length);
  }

  /** In Unix milliseconds, or {@link Entry#NEVER} or {@link #NO_FIELD}. */
  public long deadline(Slice field) {
    return deadlineAt(find(field));
  }

  /** The same, given what {@link #find} gave. */
  public long deadlineAt(long bookmark) {
    if (bookmark == 0) {
      return NO_FIELD;
    }
    return entry.timesFields() ? timed().form().deadline(bookmark) : Entry.NEVER;
  }

  /**
   * Of a field that exists. A deadline that has passed is for the caller to turn into a removal.
   */
  public void setDeadline(Slice field, long deadline) {
    expectDeadlines();
    setDeadlineAt(find(field), field, deadline);
  }

  /** The same for a field that was found after {@link #expectDeadlines}. */
  public void setDeadlineAt(long bookmark, Slice field, long deadline) {
    timed().setDeadline(bookmark, field, deadline);
  }

  /** Changes to the form that can hold deadlines, which is not a change to the data. */
  public void expectDeadlines() {
    if (entry.exists() && !entry.timesFields()) {
      entry.quietly(() -> timed().convert(packed));
    }
  }

  /** Of any field, even an expired one, or {@link Entry#NEVER}. */
  public long earliestDeadline() {
    return entry.earliestFieldDeadline();
  }

  /** Includes expired fields that have yet to be deleted. */
  public long storedSize() {
    return entry.timesFields() ? timed().form().rows().size() : size();
  }

  /**
   * Of a hash with an {@link #earliestDeadline}. It shows expired fields too. Putting the fields in
   * the order of the visits, here or in Redis, gives them the order that they have now.
   */
  public void forEachStored(TimedVisitor visitor) {
    TimedRows form = timed().form();
    form.forEachToRebuild(
        row ->
            visitor.visit(
                Blob.read(row, fieldView), form.value(row, valueView), form.deadline(row)));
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

  private boolean putTimed(Slice field, Slice value, long deadline) {
    TimedHash fields = timed();
    if (fields.isPacked() && !canPack(field, value)) {
      fields.unpack();
    }
    long row = fields.find(field);
    if (!entry.exists()) {
      return put(field, value, deadline);
    }
    long old = row == 0 ? Entry.NEVER : fields.form().deadline(row);
    fields.put(row, field, value, deadline == Entry.SAME_DEADLINE ? old : deadline);
    if (deadline >= 0 && deadline == old) {
      // Even the same deadline gives it a new place among its equals.
      setDeadline(field, deadline);
    }
    expect(storedSize());
    return row == 0;
  }

  TimedHash timed() {
    if (timed == null) {
      timed = new TimedHash(entry, table);
    }
    return timed;
  }

  private Rows rows() {
    if (table.isInUse()) {
      return table;
    }
    return entry.timesFields() ? timed() : packed;
  }

  private LongConsumer showingRowsTo(BiConsumer<Slice, Slice> visitor) {
    if (entry.timesFields()) {
      TimedRows form = timed().form();
      return row -> visitor.accept(Blob.read(row, fieldView), form.value(row, valueView));
    }
    return row -> visitor.accept(Blob.read(row, fieldView), Blob.read(Blob.end(row), valueView));
  }
}
