package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.table.Gatherer;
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
 * resized. A large value is only begun at that point, and goes on as a {@link PiecewiseSave}.
 *
 * <p>The owner must {@link #advance} it to the end even after losing interest, to flip all marks.
 */
public final class Snapshot {
  /** Gets each key once, expired or not, with the databases in no order. It may only read. */
  public interface Writer {
    void write(int database, Entry entry);

    /** Gets a large value, of which it may read only the size, and the end of a stream. */
    Pieces begin(int database, Entry entry);
  }

  private static final int KEYS_PER_STEP = 64;
  private static final int PIECES_PER_STEP = 16;

  private final Queue<KeyTable> tables = new ArrayDeque<>();
  private final Gatherer gatherer = new Gatherer();
  private final Slice key = new Slice();
  private final Entry entry;
  private final Writer writer;
  private final PiecewiseSaves largeValues;
  private long cursor;

  Snapshot(List<Database> databases, Entry entry, Writer writer, PiecewiseSaves largeValues) {
    this.entry = entry;
    this.writer = writer;
    this.largeValues = largeValues;
    for (Database database : databases) {
      KeyTable table = database.table;
      if (table.size() > 0) {
        tables.add(table);
        table.beginSnapshot(record -> save(database.number(), table, record));
      }
    }
  }

  public boolean isFinished() {
    return tables.isEmpty() && largeValues.isEmpty();
  }

  /** Saves a little more. */
  public void advance() {
    if (largeValues.isEmpty() && !tables.isEmpty()) {
      saveSomeKeys(tables.element());
    }
    for (int i = 0; i < PIECES_PER_STEP && !largeValues.isEmpty(); i++) {
      largeValues.advance();
    }
  }

  private void saveSomeKeys(KeyTable table) {
    cursor = gatherer.scan(table.header, cursor, HashTable.END, KEYS_PER_STEP);
    for (int i = 0; i < gatherer.size(); i++) {
      table.saveForSnapshot(gatherer.record(i));
    }
    if (cursor == HashTable.END) {
      tables.remove().endSnapshot();
      cursor = 0;
    }
  }

  private void save(int database, KeyTable table, long record) {
    entry.open(table, Blob.read(record, key), record);
    if (largeValues.isNeededFor(entry)) {
      largeValues.begin(entry, writer.begin(database, entry));
    } else {
      writer.write(database, entry);
    }
  }
}
