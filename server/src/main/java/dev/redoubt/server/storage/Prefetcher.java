package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.table.Lookahead;

/**
 * Loads the keys and members that some coming commands name, so that their cache misses overlap. It
 * changes nothing. Nothing may be written between announcing them and {@link #load}.
 */
public final class Prefetcher {
  private final Lookahead keys = new Lookahead();
  private final Lookahead members = new Lookahead();
  private final Slice[] memberNames = new Slice[Lookahead.CAPACITY];
  private final int[] keyOfMember = new int[Lookahead.CAPACITY];
  private int memberCount;
  private int lastKey;

  public boolean isFull() {
    return keys.isFull() || memberCount == Lookahead.CAPACITY;
  }

  /** The caller checks {@link #isFull}. */
  public void key(Database database, Slice key) {
    lastKey = keys.add(database.table.header, key.hash());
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
      Structure structure =
          record == 0 ? null : KeyRecord.encoding(KeyRecord.meta(record)).structure;
      if (structure != null && structure.beginsWithTable()) {
        members.add(KeyRecord.value(record), memberNames[i].hash());
      }
    }
    members.load();
    memberCount = 0;
  }
}
