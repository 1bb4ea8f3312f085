package dev.redoubt.server.persistence;

import dev.redoubt.server.config.RdbDialect;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.Libraries;
import java.util.Map;

/** Frames keys as an RDB file, all but the checksum. */
final class RdbWriter {
  private final RdbOutput output;
  private final ValueWriter values;
  private final RdbDialect dialect;
  private int selected = -1;

  RdbWriter(RdbOutput output, RdbDialect dialect) {
    this.output = output;
    this.dialect = dialect;
    this.values = new ValueWriter(output, dialect);
  }

  void begin(int version, Map<String, String> notes) {
    output.writeBare(Rdb.header(version));
    notes.forEach(
        (name, value) -> {
          output.writeByte(Rdb.AUX);
          output.writeString(name);
          output.writeString(value);
        });
  }

  void write(Libraries libraries) {
    FunctionDump.writeSources(libraries.sources(), output);
  }

  void write(int database, Entry entry) {
    if (database != selected) {
      selected = database;
      output.writeByte(Rdb.SELECT);
      output.writeLength(database);
    }
    if (entry.deadline() != Entry.NEVER) {
      output.writeByte(Rdb.EXPIRE_MILLIS);
      output.writeLong(entry.deadline());
    }
    output.writeByte(ValueWriter.typeOf(entry, dialect));
    output.writeString(entry.key());
    values.write(entry);
  }

  void end() {
    output.writeByte(Rdb.END);
    output.flush();
  }
}
