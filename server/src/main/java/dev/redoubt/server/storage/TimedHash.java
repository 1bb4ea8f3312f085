package dev.redoubt.server.storage;

import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;

/**
 * The live fields of a hash in which fields may expire.
 *
 * <p>A million fields may fall due at once, so no command waits for all of them to be deleted.
 * Expired fields are passed over, and where keys may be deleted, so is an expired field that a
 * command names: the log then has its deletion before the command. Background work deletes the
 * rest. An open hash has a live field, since {@link Database#open} sees to those that have none.
 */
final class TimedHash implements Rows {
  private final Entry entry;
  private final PackedTimedRows packed;
  private final TableTimedRows table;
  private final Slice name = new Slice();

  TimedHash(Entry entry, TableRows plainTable) {
    this.entry = entry;
    this.packed = new PackedTimedRows(entry);
    this.table = new TableTimedRows(entry, plainTable);
  }

  /** The first deadline of a field in any value, or {@link Entry#NEVER}. */
  static long earliest(Encoding encoding, long value) {
    if (encoding == Encoding.PACKED_TIMED_HASH) {
      return PackedTimedRows.earliest(value);
    }
    return encoding == Encoding.TABLE_TIMED_HASH ? TableTimedRows.earliest(value) : Entry.NEVER;
  }

  TimedRows form() {
    return isPacked() ? packed : table;
  }

  boolean isPacked() {
    return entry.encoding() == Encoding.PACKED_TIMED_HASH;
  }

  /** Takes over the entry's hash, which has no deadlines. */
  void convert(PackedRows plain) {
    if (entry.encoding() == Encoding.PACKED_HASH) {
      packed.convert(plain);
    } else {
      table.extend();
    }
  }

  void unpack() {
    if (isPacked()) {
      table.convert(packed);
    }
  }

  @Override
  public long size() {
    return form().rows().size() - (hasExpiredRows() ? form().countBefore(entry.now()) : 0);
  }

  @Override
  public long find(Slice field) {
    long row = form().rows().find(field);
    if (row == 0 || isLive(row)) {
      return row;
    }
    if (entry.deletesExpired()) {
      entry.quietly(() -> remove(row));
      entry.reportExpired(List.of(field));
    }
    return 0;
  }

  /** {@code row} is what {@link #find} gave. */
  void put(long row, Slice field, Slice value, long deadline) {
    long earliest = entry.earliestFieldDeadline();
    form().put(row, field, value, deadline);
    entry.noteFieldDeadlines(earliest);
  }

  /** Of the field that was last given this deadline. A table has no order to keep. */
  void moveBehindEquals(long deadline) {
    if (isPacked()) {
      packed.rotate(deadline);
    }
  }

  void setDeadline(long row, Slice field, long deadline) {
    entry.noteChange();
    long earliest = entry.earliestFieldDeadline();
    form().setDeadline(row, field, deadline);
    entry.noteFieldDeadlines(earliest);
  }

  @Override
  public void remove(long row) {
    long earliest = entry.earliestFieldDeadline();
    form().remove(row);
    if (entry.exists()) {
      entry.noteFieldDeadlines(earliest);
    }
  }

  /** Deletes up to {@code limit} expired fields, of which there must be some, and counts them. */
  int expire(int limit) {
    NativeBuffer names = new NativeBuffer();
    entry.quietly(
        () -> {
          for (int i = 0; i < limit && hasExpiredRows(); i++) {
            long row = form().earliestRow();
            int size = Blob.size(Blob.read(row, name).length());
            Blob.write(names.reserve(size), name);
            names.advance(size);
            remove(row);
          }
        });
    List<Slice> fields = new ArrayList<>();
    for (long at = 0; at < names.size(); at += Blob.size(fields.getLast().length())) {
      fields.add(Blob.read(names.address() + at, new Slice()));
    }
    entry.reportExpired(fields);
    names.release();
    return fields.size();
  }

  @Override
  public void forEach(LongConsumer visitor) {
    form().rows().forEach(showingLiveRowsTo(visitor));
  }

  @Override
  public long scan(long cursor, long count, LongConsumer visitor) {
    return form().rows().scan(cursor, count, showingLiveRowsTo(visitor));
  }

  @Override
  public long random(RandomGenerator random) {
    long row;
    do {
      row = form().rows().random(random);
    } while (!isLive(row));
    return row;
  }

  @Override
  public void draw(long count, RandomGenerator random, LongConsumer visitor) {
    if (hasExpiredRows()) {
      LongStream.Builder live = LongStream.builder();
      forEach(live);
      long[] rows = live.build().toArray();
      random.ints(count, 0, rows.length).forEach(index -> visitor.accept(rows[index]));
    } else {
      form().rows().draw(count, random, visitor);
    }
  }

  @Override
  public void sample(long count, RandomGenerator random, LongConsumer visitor) {
    if (isPacked()) {
      Sampling.sift(this, count, random, visitor);
    } else {
      Rows.super.sample(count, random, visitor);
    }
  }

  private boolean hasExpiredRows() {
    return entry.hasPassed(entry.earliestFieldDeadline());
  }

  private boolean isLive(long row) {
    return !hasExpiredRows() || !entry.hasPassed(form().deadline(row));
  }

  private LongConsumer showingLiveRowsTo(LongConsumer visitor) {
    if (!hasExpiredRows()) {
      return visitor;
    }
    return row -> {
      if (isLive(row)) {
        visitor.accept(row);
      }
    };
  }
}
