package dev.redoubt.server.persistence;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.config.RdbDialect;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.HashValue;
import dev.redoubt.server.storage.StringValue;

/** Writes values in RDB's plain encodings, where a collection is a count and then its elements. */
final class ValueWriter {
  private final RdbOutput output;
  private final RdbDialect dialect;

  ValueWriter(RdbOutput output, RdbDialect dialect) {
    this.dialect = dialect;
    this.output = output;
  }

  static int typeOf(Entry entry, RdbDialect dialect) {
    return switch (entry.type()) {
      case STRING -> Rdb.TYPE_STRING;
      case LIST -> Rdb.TYPE_LIST;
      case SET -> Rdb.TYPE_SET;
      case HASH ->
          TimedHashFormat.isNeeded(entry.asHash()) ? TimedHashFormat.type(dialect) : Rdb.TYPE_HASH;
      case ZSET -> Rdb.TYPE_ZSET;
      case STREAM -> StreamWriter.typeOf(entry.asStream());
      case BLOOM -> Rdb.TYPE_MODULE;
    };
  }

  void write(Entry entry) {
    switch (entry.type()) {
      case STRING -> {
        StringValue string = entry.asString();
        output.writeString(string.range(0, string.length()));
      }
      case LIST -> {
        output.writeLength(entry.asList().size());
        entry.asList().forEach(output::writeString);
      }
      case SET -> {
        output.writeLength(entry.asSet().size());
        entry.asSet().forEach(output::writeString);
      }
      case HASH -> writeHash(entry.asHash());
      case BLOOM -> BloomCodec.write(entry.asBloom(), output);
      case STREAM -> new StreamWriter(output).write(entry.asStream());
      case ZSET -> {
        output.writeLength(entry.asSortedSet().size());
        entry.asSortedSet().forEach(this::writeScored);
      }
    }
  }

  private void writeHash(HashValue hash) {
    if (TimedHashFormat.isNeeded(hash)) {
      TimedHashFormat.write(hash, dialect, output);
    } else {
      output.writeLength(hash.size());
      hash.forEach(this::writeField);
    }
  }

  private void writeField(Slice field, Slice value) {
    output.writeString(field);
    output.writeString(value);
  }

  private void writeScored(Slice member, double score) {
    output.writeString(member);
    output.writeDouble(score);
  }
}
