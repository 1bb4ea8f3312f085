package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.table.HashTable;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/**
 * Every key as it was at one moment, taken while writes go on and without a fork.
 *
 * <p>Each record has a mark bit, which equals its table's while no snapshot runs. Starting flips
 * the table's, so all records differ from it and are owed to the snapshot. A cursor saves them and
 * flips their marks; a write that gets to a record first saves it on the way. New records take the
 * table's mark, so they are passed over. The cursor is a hash, so it does not mind the table being
 * resized.
 *
 * <p>The owner must {@link #advance} it to the end even after losing interest, to flip all marks.
 */
public final class Snapshot {
  /** Gets each key once, expired or not, with the databases in no order. It may only read. */
  public interface Writer {
    void write(int database, Entry entry);
  }

  private static final int KEYS_PER_STEP = 64;

  private final Queue<KeyTable> tables = new ArrayDeque<>();
  private long cursor;

  Snapshot(List<Database> databases, Entry entry, Writer writer) {
    Slice key = new Slice();
    for (Database database : databases) {
      KeyTable table = database.table;
      if (table.size() > 0) {
        tables.add(table);
        table.beginSnapshot(
            record -> {
              entry.open(table, Blob.read(record, key), record);
              writer.write(database.number(), entry);
            });
      }
    }
  }

  public boolean isFinished() {
    return tables.isEmpty();
  }

  /** Saves a few more keys. */
  public void advance() {
    KeyTable table = tables.peek();
    if (table == null) {
      return;
    }
    cursor =
        HashTable.scan(table.header, cursor, HashTable.END, KEYS_PER_STEP, table::saveForSnapshot);
    if (cursor == HashTable.END) {
      tables.remove().endSnapshot();
      cursor = 0;
    }
  }
}
