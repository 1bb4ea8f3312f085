package dev.redoubt.server.storage.table;

import dev.redoubt.bytes.Memory;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;

/** Scans part of a table into a list, and loads the records so that their cache misses overlap. */
public final class Gatherer {
  private static final int FIRST_CAPACITY = 32;
  private static final int RECORDS_PER_ROUND = 96;

  private final LongConsumer adder = this::add;
  private long[] records = new long[FIRST_CAPACITY];
  private int size;

  /** Keeps the loads from being optimised away. */
  long sink;

  /** As {@link HashTable#scan}. The list is good until the table or a record changes. */
  public long scan(long table, long cursor, long end, long count) {
    size = 0;
    long next = HashTable.scan(table, cursor, end, count, adder);
    loadRecords();
    return next;
  }

  /** As {@link #scan} to the table's end, but it stops at as many as are worth loading at once. */
  public long scanSome(long table, long cursor, long count) {
    long segment = Directory.segmentFor(table, cursor << (Long.SIZE - HashTable.CURSOR_BITS));
    long span = HashTable.END >>> Segment.depth(segment);
    long passed = cursor & (span - 1);
    if (passed > 0 || count < Segment.count(segment)) {
      return scan(table, cursor, cursor - passed + span, Math.min(count, RECORDS_PER_ROUND));
    }
    // A whole segment is read without a branch, where a scan mispredicts every other slot.
    if (records.length <= Segment.count(segment)) {
      records = new long[2 * Segment.count(segment)];
    }
    size = Segment.read(segment, records, 0);
    for (int i = 0; i < size; i++) {
      records[i] = Segment.recordOf(records[i]);
    }
    loadRecords();
    return cursor + span;
  }

  /**
   * As {@link HashTable#scan} to the table's end, with the records loaded ahead of their visits.
   */
  public long visit(long table, long cursor, long count, LongConsumer visitor) {
    long next = cursor;
    for (long wanted = count; wanted > 0 && next < HashTable.END; wanted -= size) {
      next = scanSome(table, next, wanted);
      for (int i = 0; i < size; i++) {
        visitor.accept(records[i]);
      }
    }
    return next;
  }

  /** Drops the other records from the list, and returns its new size. */
  public int retain(LongPredicate isWanted) {
    int kept = 0;
    for (int i = 0; i < size; i++) {
      if (isWanted.test(records[i])) {
        records[kept++] = records[i];
      }
    }
    size = kept;
    return kept;
  }

  public int size() {
    return size;
  }

  public long record(int index) {
    return records[index];
  }

  private void loadRecords() {
    long sum = 0;
    for (int i = 0; i < size; i++) {
      sum += Memory.warm(records[i]) + Memory.warm(records[i] + Lookahead.LAST_USUAL_BYTE);
    }
    sink = sum;
  }

  private void add(long record) {
    if (size == records.length) {
      records = Arrays.copyOf(records, 2 * size);
    }
    records[size++] = record;
  }
}
