package dev.redoubt.server.storage.table;

/** Inserts records some dozens at a time, so that the cache misses on their slots overlap. */
public final class BatchInsert {
  private static final int CAPACITY = 64;

  private final HashTable tables;
  private final Lookahead lookahead = new Lookahead(CAPACITY);
  private final long[] hashes = new long[CAPACITY];
  private final long[] records = new long[CAPACITY];
  private long table;
  private int count;

  public BatchInsert(HashTable tables) {
    this.tables = tables;
  }

  /** Begins on a table, and forgets what a failed command may have left waiting for another. */
  public BatchInsert into(long table) {
    this.table = table;
    count = 0;
    return this;
  }

  /** As {@link HashTable#insert}, but the record may wait until {@link #flush}. */
  public void add(long keyHash, long record) {
    hashes[count] = keyHash;
    records[count++] = record;
    if (count == CAPACITY) {
      flush();
    }
  }

  public void flush() {
    lookahead.loadForInserts(table, hashes, count);
    for (int i = 0; i < count; i++) {
      tables.insert(table, hashes[i], records[i]);
    }
    count = 0;
  }
}
