package dev.redoubt.server.storage;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.table.HashTable;
import dev.redoubt.server.storage.table.Lookahead;
import java.util.function.Consumer;

/**
 * Adds keys that are expected to be new, as fast as memory allows. Each is built apart from its
 * database, and they join it in batches, so that their cache misses overlap.
 *
 * <p>Nothing expires meanwhile, and no observer hears of it. The owner must {@link #release} it.
 */
public final class KeyLoader {
  private static final int BATCH = 64;

  /** A table gets room for at most this many keys for each that has really come. */
  private static final int TRUST = 64;

  private final Keyspace keyspace;
  private final Heap heap;
  private final Consumer<Slice> onDuplicate;
  private final Entry entry;
  private final Lookahead slots = new Lookahead(BATCH);
  private final long[] records = new long[BATCH];
  private final long[] hashes = new long[BATCH];
  private final Slice storedKey = new Slice();
  private int waiting;
  private Database database;
  private long announcedKeys;
  private long reservedKeys;

  /** {@code onDuplicate} is told of a key that was already there, and must throw. */
  public KeyLoader(Keyspace keyspace, Consumer<Slice> onDuplicate) {
    this.keyspace = keyspace;
    this.heap = keyspace.heap;
    this.onDuplicate = onDuplicate;
    entry = new Entry(keyspace, heap);
    database = keyspace.databases().getFirst();
  }

  public void select(Database another) {
    flush();
    database = another;
    announcedKeys = 0;
  }

  /** The selected database is said to be about to have this many keys, which may be untrue. */
  public void expect(long keys) {
    heap.allocator().setLoading(true);
    announcedKeys = keys;
    reservedKeys = 0;
  }

  /** Starts on a missing key, whose bytes must last until {@link #add}. */
  public void begin(Slice key) {
    entry.open(null, key, 0);
  }

  /** In which to build the value. It stays good between units of work. */
  public Entry entry() {
    return entry;
  }

  /** Ends the key that was begun. If it got no value, it is left out. */
  public void add() {
    if (entry.exists()) {
      hashes[waiting] = entry.key().hash();
      records[waiting++] = entry.record();
      entry.open(null, storedKey, 0);
    }
    if (waiting == BATCH) {
      flush();
    }
  }

  /** Has the added keys join their database. */
  public void flush() {
    KeyTable table = database.table;
    reserveRoom(table);
    slots.loadForInserts(table.header, hashes, waiting);
    for (int i = 0; i < waiting; i++) {
      if (records[i] != 0) { // Else it joined in a flush that then met a duplicate.
        insert(table, hashes[i], records[i]);
        records[i] = 0;
      }
    }
    waiting = 0;
  }

  /** Frees what has not joined a database. */
  public void release() {
    heap.allocator().setLoading(false);
    entry.close();
    for (int i = 0; i < waiting; i++) {
      if (records[i] != 0) {
        keyspace.reclaimer.discard(records[i]);
      }
    }
    waiting = 0;
  }

  /** Growing a full table reads every key again, so it is done early, in a few large stages. */
  private void reserveRoom(KeyTable table) {
    long stage = announcedKeys;
    while (stage / TRUST > table.size()) {
      stage /= TRUST;
    }
    if (stage > reservedKeys) {
      reservedKeys = stage;
      heap.tables().reserve(table.header, stage);
    }
  }

  private void insert(KeyTable table, long hash, long record) {
    if (HashTable.find(table.header, hash, Blob.read(record, storedKey)) != 0) {
      onDuplicate.accept(storedKey);
    }
    long metaAddress = KeyRecord.metaAddress(record);
    int meta = Memory.getInt(metaAddress);
    Memory.putInt(metaAddress, meta | table.mark());
    table.insert(hash, record);
    if ((meta & KeyRecord.TIMED) != 0) {
      table.changeDeadline(hash, Entry.NEVER, KeyRecord.deadline(metaAddress, meta));
    }
    if (KeyRecord.encoding(meta).timesFields()) {
      table.changeFieldDeadline(hash, Entry.NEVER, KeyRecord.earliestFieldDeadline(record));
    }
  }
}
