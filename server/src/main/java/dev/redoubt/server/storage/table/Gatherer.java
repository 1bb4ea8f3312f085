package dev.redoubt.server.storage.table;

import dev.redoubt.bytes.Memory;
import java.util.Arrays;
import java.util.function.LongConsumer;

/** Scans part of a table into a list, and loads the records so that their cache misses overlap. */
public final class Gatherer {
  private static final int FIRST_CAPACITY = 32;

  private final LongConsumer adder = this::add;
  private long[] records = new long[FIRST_CAPACITY];
  private int size;

  /** Keeps the loads from being optimised away. */
  long sink;

  /** As {@link HashTable#scan}. The list is good until the table or a record changes. */
  public long scan(long table, long cursor, long end, long count) {
    size = 0;
    long next = HashTable.scan(table, cursor, end, count, adder);
    long sum = 0;
    for (int i = 0; i < size; i++) {
      sum += Memory.warm(records[i]) + Memory.warm(records[i] + Lookahead.LAST_USUAL_BYTE);
    }
    sink = sum;
    return next;
  }

  public int size() {
    return size;
  }

  public long record(int index) {
    return records[index];
  }

  private void add(long record) {
    if (size == records.length) {
      records = Arrays.copyOf(records, 2 * size);
    }
    records[size++] = record;
  }
}
