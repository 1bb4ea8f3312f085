package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.table.HashTable;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One numbered set of keys. */
public final class Database {
  /**
   * When expired keys may not be deleted, a table of nothing else must not be searched for ever.
   */
  private static final int MAX_RANDOM_TRIES = 100;

  private static final Slice NO_KEY = Slice.constant("");

  private final Keyspace keyspace;
  private final int number;
  private final Slice storedKey = new Slice();
  KeyTable table;
  private long generation;

  Database(Keyspace keyspace, int number, KeyTable table) {
    this.keyspace = keyspace;
    this.number = number;
    this.table = table;
  }

  public int number() {
    return number;
  }

  /** Includes expired keys that have yet to be deleted. */
  public long size() {
    keyspace.noteWideRead();
    return table.size();
  }

  /** Rises whenever all the keys are replaced at once. */
  public long generation() {
    return generation;
  }

  public long timedKeys() {
    return table.deadlines.count();
  }

  public long averageTtlMillis() {
    return Math.max(0, table.deadlines.average() - keyspace.now());
  }

  /** The bytes of {@code key} must outlive the entry. An expired key is missing. */
  public Entry open(Slice key) {
    Entry entry = keyspace.nextEntry().in(this);
    long record = keyspace.prefetcher().find(table, key);
    entry.open(table, key, record);
    if (keyspace.hasExpired(entry.deadline())) {
      expire(record);
      entry.open(table, key, 0);
    }
    return entry;
  }

  /**
   * An entry of no key, in which to build a value for {@link Entry#moveFrom} or only to read it.
   */
  public Entry draft() {
    Entry entry = keyspace.nextEntry().in(this);
    entry.open(null, NO_KEY, 0);
    return entry;
  }

  /**
   * Shows about {@code count} live keys, each valid for its visit and only to be read, and returns
   * the cursor to go on from. A scan begins and ends with cursor 0.
   */
  public long scan(long cursor, long count, Consumer<Entry> visitor) {
    keyspace.noteWideRead();
    Entry entry = keyspace.nextEntry().in(this);
    long next =
        HashTable.scan(
            table.header,
            cursor & (HashTable.END - 1),
            HashTable.END,
            count,
            record -> {
              entry.open(table, Blob.read(record, storedKey), record);
              if (!keyspace.hasExpired(entry.deadline())) {
                visitor.accept(entry);
              }
            });
    entry.open(table, NO_KEY, 0);
    return next % HashTable.END;
  }

  public @Nullable Slice randomKey(RandomGenerator random) {
    for (int tries = 0; size() > 0 && tries < MAX_RANDOM_TRIES; ) {
      long record = HashTable.random(table.header, random);
      if (!keyspace.hasExpired(KeyRecord.deadline(record))) {
        return Blob.read(record, storedKey);
      }
      tries += expire(record) ? 0 : 1;
    }
    return null;
  }

  /** Deletes every key at once. Their memory is freed in the background. */
  public void flush() {
    keyspace.countWideChange();
    generation++;
    keyspace.reclaimer.discard(table);
    table = keyspace.newTable();
  }

  public void swapWith(Database other) {
    if (other == this) {
      return;
    }
    keyspace.countWideChange();
    generation++;
    other.generation++;
    KeyTable mine = table;
    table = other.table;
    other.table = mine;
  }

  /** Deletes the expired keys of one small range, and says whether there was such a range. */
  boolean expireSome() {
    Deadlines deadlines = table.deadlines;
    int range = deadlines.takeDueRange(keyspace.now(), table.size());
    if (range == Deadlines.NO_RANGE) {
      return false;
    }
    LongStream.Builder expired = LongStream.builder();
    HashTable.scan(
        table.header,
        deadlines.cursor(range),
        deadlines.cursor(range + 1),
        Long.MAX_VALUE,
        record -> {
          long deadline = KeyRecord.deadline(record);
          if (keyspace.hasExpired(deadline)) {
            expired.add(record);
          } else if (deadline != Entry.NEVER) {
            deadlines.note(range, deadline);
          }
        });
    expired.build().forEach(this::expire);
    return true;
  }

  /** Says whether the key was deleted, or must merely be hidden. */
  private boolean expire(long record) {
    if (!keyspace.deletesExpiredKeys()) {
      return false;
    }
    table.saveForSnapshot(record);
    Slice key = Blob.read(record, storedKey);
    keyspace.observer.expired(this, key);
    table.remove(key.hash(), record);
    keyspace.reclaimer.discard(record);
    return true;
  }
}
