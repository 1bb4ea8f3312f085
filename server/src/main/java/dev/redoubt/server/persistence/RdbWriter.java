package dev.redoubt.server.persistence;

import dev.redoubt.server.config.RdbDialect;
import dev.redoubt.server.storage.Database;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.Keyspace;
import dev.redoubt.server.storage.Pieces;
import dev.redoubt.server.storage.Snapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Frames keys as an RDB file, all but the checksum. */
final class RdbWriter implements Snapshot.Writer {
  private record TableSizes(long keys, long timedKeys) {}

  private final Supplier<RdbOutput> outputs;
  private final RdbDialect dialect;
  private final Map<Integer, TableSizes> unannounced = new HashMap<>();
  private RdbOutput output;
  private ValueWriter values;
  private int selected = -1;

  /** The file is what its outputs get, in the order of their making. */
  RdbWriter(Supplier<RdbOutput> outputs, RdbDialect dialect) {
    this.outputs = outputs;
    this.dialect = dialect;
    output = outputs.get();
    values = new ValueWriter(output, dialect);
  }

  /** Writes all that comes before the keys. */
  void begin(Keyspace keyspace, Map<String, String> notes) {
    output.writeBare(Rdb.header(Rdb.versionFor(keyspace.hasTimedFields(), dialect)));
    notes.forEach(
        (name, value) -> {
          output.writeByte(Rdb.AUX);
          output.writeString(name);
          output.writeString(value);
        });
    keyspace.libraries().ifPresent(all -> FunctionDump.writeSources(all.sources(), output));
    for (Database database : keyspace.databases()) {
      unannounced.put(database.number(), new TableSizes(database.size(), database.timedKeys()));
    }
  }

  @Override
  public void write(int database, Entry entry) {
    writeKey(database, entry);
    values.write(entry);
  }

  /** The value keeps the output in hand, and later keys go to a new one. */
  @Override
  public Pieces begin(int database, Entry entry) {
    writeKey(database, entry);
    ValueWriter pieces = values;
    pieces.writeHead(entry);
    output = outputs.get();
    values = new ValueWriter(output, dialect);
    values.writeTail(entry);
    return pieces;
  }

  void end() {
    output.writeByte(Rdb.END);
    output.end();
  }

  private void writeKey(int database, Entry entry) {
    if (database != selected) {
      select(database);
    }
    if (entry.deadline() != Entry.NEVER) {
      output.writeByte(Rdb.EXPIRE_MILLIS);
      output.writeLong(entry.deadline());
    }
    output.writeByte(ValueWriter.typeOf(entry, dialect));
    output.writeString(entry.key());
  }

  private void select(int database) {
    selected = database;
    output.writeByte(Rdb.SELECT);
    output.writeLength(database);
    TableSizes sizes = unannounced.remove(database);
    if (sizes != null) {
      output.writeByte(Rdb.TABLE_SIZES);
      output.writeLength(sizes.keys);
      output.writeLength(sizes.timedKeys);
    }
  }
}
