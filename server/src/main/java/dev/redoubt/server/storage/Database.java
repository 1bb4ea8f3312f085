package dev.redoubt.server.storage;

import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.table.Gatherer;
import dev.redoubt.server.storage.table.HashTable;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One numbered set of keys. */
public final class Database {
  /**
   * When expired keys may not be deleted, a table of nothing else must not be searched for ever.
   */
  private static final int MAX_RANDOM_TRIES = 100;

  /** The most fields that are expired in one go. */
  private static final int FIELDS_PER_STEP = 512;

  private static final int KEPT_KEY_BYTES = 1024;

  private static final Slice NO_KEY = Slice.constant("");

  private final Keyspace keyspace;
  private final int number;
  private final Gatherer gatherer = new Gatherer();
  private final Slice storedKey = new Slice();
  private final NativeBuffer keyCopy = new NativeBuffer();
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

  public long hashesWithTimedFields() {
    return table.fieldDeadlines.count();
  }

  public long averageTtlMillis() {
    return Math.max(0, table.deadlines.average() - keyspace.now());
  }

  /** The bytes of {@code key} must outlive the entry. An expired key is missing. */
  public Entry open(Slice key) {
    return open(keyspace.nextEntry().in(this), key);
  }

  /**
   * Opens a key only to be read, and only until the next glance, for a command that looks at any
   * number of keys.
   */
  public Entry glance(Slice key) {
    keyspace.noteWideRead();
    return open(keyspace.glanced.in(this), key);
  }

  private Entry open(Entry entry, Slice key) {
    long record = keyspace.prefetcher().find(table, key);
    entry.open(table, key, record);
    if (keyspace.hasExpired(entry.deadline())) {
      expire(record);
      entry.open(table, key, 0);
    } else if (hasOnlyExpiredFields(entry)) {
      // A large hash goes as a whole, to be freed in the background.
      if (keyspace.deletesExpiredKeys() && entry.asHash().storedSize() <= FIELDS_PER_STEP) {
        entry.asHash().timed().expire(FIELDS_PER_STEP);
      } else {
        expire(record);
      }
      entry.open(table, key, 0);
    }
    return entry;
  }

  private static boolean hasOnlyExpiredFields(Entry entry) {
    return entry.timesFields() && entry.asHash().size() == 0;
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
   * Of about {@code count} keys, shows those that are wanted and live, each valid for its visit and
   * only to be read, and returns the cursor to go on from. A scan begins and ends with cursor 0.
   */
  public long scan(long cursor, long count, Predicate<Slice> isWanted, Consumer<Entry> visitor) {
    keyspace.noteWideRead();
    Entry entry = keyspace.nextEntry().in(this);
    long next =
        gatherer.visit(
            table.header,
            cursor & (HashTable.END - 1),
            count,
            record -> {
              if (!isWanted.test(Blob.read(record, storedKey))) {
                return;
              }
              entry.open(table, storedKey, record);
              if (!keyspace.hasExpired(entry.deadline()) && !hasOnlyExpiredFields(entry)) {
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

  /** Deletes a few expired keys and fields, and says whether there may be more. */
  boolean expireSome() {
    boolean keys = expireSomeKeys();
    return expireSomeFields() || keys;
  }

  private boolean expireSomeKeys() {
    int range = table.deadlines.takeDueRange(keyspace.now(), table.size());
    if (range == Deadlines.NO_RANGE) {
      return false;
    }
    int due = findDue(table.deadlines, range, KeyRecord::deadline);
    for (int i = 0; i < due; i++) {
      expire(gatherer.record(i));
    }
    return true;
  }

  private boolean expireSomeFields() {
    Deadlines deadlines = table.fieldDeadlines;
    int range = deadlines.takeDueRange(keyspace.now(), table.size());
    if (range == Deadlines.NO_RANGE) {
      return deadlines.isDue(keyspace.now());
    }
    int budget = FIELDS_PER_STEP;
    Entry entry = keyspace.glanced.in(this);
    int due = findDue(deadlines, range, KeyRecord::earliestFieldDeadline);
    for (int i = 0; i < due; i++) {
      long record = gatherer.record(i);
      // The record will move or go, and observers must still be able to read its key.
      keyCopy.reset(KEPT_KEY_BYTES);
      keyCopy.append(Blob.read(record, storedKey));
      entry.open(table, keyCopy.view(storedKey), record);
      budget -= budget > 0 ? entry.asHash().timed().expire(budget) : 0;
      if (entry.earliestFieldDeadline() != Entry.NEVER) {
        deadlines.note(range, entry.earliestFieldDeadline());
      }
    }
    if (budget <= 0) {
      deadlines.forgoRest();
    }
    return true;
  }

  /**
   * Gathers the records of a range whose time has come, and counts them. The deadlines of the
   * others are noted again.
   */
  private int findDue(Deadlines deadlines, int range, LongUnaryOperator deadlineOf) {
    gatherer.scan(
        table.header, deadlines.cursor(range), deadlines.cursor(range + 1), Long.MAX_VALUE);
    int keys = gatherer.size();
    int due =
        gatherer.retain(
            record -> {
              long deadline = deadlineOf.applyAsLong(record);
              boolean isDue = keyspace.hasExpired(deadline);
              if (!isDue && deadline != Entry.NEVER) {
                deadlines.note(range, deadline);
              }
              return isDue;
            });
    deadlines.noteLook(keys, due);
    return due;
  }

  /** Says whether the key was deleted, or must merely be hidden. */
  private boolean expire(long record) {
    if (!keyspace.deletesExpiredKeys()) {
      return false;
    }
    delete(record, Keyspace.Observer::expired);
    return true;
  }

  void evict(long record) {
    delete(record, Keyspace.Observer::evicted);
  }

  private interface Report {
    void tell(Keyspace.Observer observer, Database database, Slice key);
  }

  private void delete(long record, Report report) {
    table.saveForSnapshot(record);
    Slice key = Blob.read(record, storedKey);
    report.tell(keyspace.observer, this, key);
    table.remove(key.hash(), record);
    keyspace.reclaimer.discard(record);
  }
}
