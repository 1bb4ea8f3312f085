package dev.redoubt.server.storage;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.table.HashTable;
import dev.redoubt.server.storage.table.Lookahead;

/**
 * Loads the keys and members that some coming commands name, so that their cache misses overlap. It
 * changes nothing. Nothing may be written between announcing them and {@link #load}.
 */
public final class Prefetcher {
  /** Further searches are ignored: their lines would push the first ones out of the caches. */
  static final int CAPACITY = 4096;

  private static final int LINE_BYTES = 64;
  private static final int ENOUGH_SEARCHES = 512;

  /** Further into a packed collection, the processor has noticed the walk and loads ahead. */
  private static final int PACKED_BYTES = 8 * LINE_BYTES;

  private final Lookahead keys = new Lookahead(CAPACITY);
  private final Lookahead members = new Lookahead(CAPACITY);
  private final Slice[] memberNames = new Slice[CAPACITY];
  private final int[] keyOfMember = new int[CAPACITY];
  private final long[] tableVersions = new long[CAPACITY];
  private int memberCount;
  private int lastKey;

  /** Keeps the loads from being optimised away. */
  long sink;

  Prefetcher() {}

  public boolean isFull() {
    return keys.isFull() || memberCount == CAPACITY;
  }

  /** Whether the next request had better wait for the next round, as the nearest cache is full. */
  public boolean hasEnough() {
    return keys.size() + memberCount >= ENOUGH_SEARCHES;
  }

  /** The caller checks {@link #isFull}. */
  public void key(Database database, Slice key) {
    lastKey = keys.add(database.table.header, key.hash());
    tableVersions[lastKey] = database.table.version();
    key.hint = lastKey;
  }

  /** Searches the table, unless loading found the key and no record has moved or gone since. */
  long find(KeyTable table, Slice key) {
    long record = tableVersions[key.hint] == table.version() ? keys.likelyRecord(key.hint) : 0;
    return record != 0 && Blob.holds(record, key) ? record : HashTable.find(table.header, key);
  }

  /** A member or field of the key announced last. The caller checks {@link #isFull}. */
  public void member(Slice name) {
    memberNames[memberCount] = name;
    keyOfMember[memberCount++] = lastKey;
  }

  public void load() {
    keys.load();
    if (memberCount == 0) {
      return;
    }
    for (int i = 0; i < memberCount; i++) {
      long record = keys.likelyRecord(keyOfMember[i]);
      if (record == 0) {
        continue;
      }
      Structure structure = KeyRecord.encoding(KeyRecord.meta(record)).structure;
      if (structure == null) {
        loadPacked(record);
      } else if (structure.beginsWithTable()) {
        members.add(KeyRecord.value(record), memberNames[i].hash());
      }
    }
    members.load();
    memberCount = 0;
  }

  /** A search reads each row to find the next, so by itself it would miss one line at a time. */
  private void loadPacked(long record) {
    long last = record + Math.min(KeyRecord.size(record), PACKED_BYTES) - 1;
    for (long at = last; at > record; at -= LINE_BYTES) {
      sink += Memory.getByte(at);
    }
  }
}
