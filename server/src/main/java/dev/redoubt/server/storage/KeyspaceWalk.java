package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.memory.Relocation;
import dev.redoubt.server.storage.table.Gatherer;
import dev.redoubt.server.storage.table.HashTable;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Takes a {@link Relocation} to every block of a keyspace.
 *
 * <p>The keys' own records come first, because their addresses are in the tables and only those
 * that move are read. Finding the large values means reading every record, which takes ten times as
 * long and is often not needed.
 */
final class KeyspaceWalk {
  private static final int KEYS_PER_SEARCH = 64;
  private static final int READ_EFFORT = 8;

  private final Keyspace keyspace;
  private final List<Database> databases;
  private final Relocation relocation;
  private final Gatherer found = new Gatherer();
  private final Slice key = new Slice();

  /**
   * The key hashes of values with blocks of their own, which have been found and not yet walked.
   */
  private final Queue<Long> values = new ArrayDeque<>();

  private int relocatedTables;
  private int searchedTables;
  private long searchCursor;

  KeyspaceWalk(Keyspace keyspace, Relocation relocation) {
    this.keyspace = keyspace;
    this.databases = keyspace.databases();
    this.relocation = relocation;
  }

  /** Says whether the walk is over. */
  boolean advance(int effort) {
    relocation.beginStep(effort);
    while (!relocation.isSpent() && searchedTables < databases.size()) {
      if (relocatedTables < databases.size()) {
        relocatedTables += databases.get(relocatedTables).table.relocate(relocation) ? 1 : 0;
      } else {
        advanceInValues(databases.get(searchedTables).table);
      }
    }
    return searchedTables == databases.size();
  }

  private void advanceInValues(KeyTable table) {
    if (!values.isEmpty()) {
      if (relocateValue(table, values.element())) {
        values.remove();
        relocation.rewind();
      }
    } else if (searchCursor < HashTable.END) {
      search(table);
    } else {
      searchedTables++;
      searchCursor = 0;
    }
  }

  private void search(KeyTable table) {
    searchCursor = found.scan(table.header, searchCursor, HashTable.END, KEYS_PER_SEARCH);
    relocation.spend((long) found.size() * READ_EFFORT);
    for (int i = 0; i < found.size(); i++) {
      if (structureOf(found.record(i)) != null) {
        values.add(hashOf(found.record(i)));
      }
    }
  }

  /** The key may have gone, or have a value of another kind by now. */
  private boolean relocateValue(KeyTable table, long hash) {
    found.scan(table.header, HashTable.cursorOf(table.header, hash), HashTable.END, 1);
    for (int i = 0; i < found.size(); i++) {
      long record = found.record(i);
      Structure structure = structureOf(record);
      if (structure != null && hashOf(record) == hash) {
        return structure.relocate(keyspace.heap, KeyRecord.value(record), relocation);
      }
    }
    return true;
  }

  private long hashOf(long record) {
    return Blob.read(record, key).hash();
  }

  private static @Nullable Structure structureOf(long record) {
    return KeyRecord.encoding(KeyRecord.meta(record)).structure;
  }
}
