package dev.redoubt.server.persistence;

import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.StringValue;

/** Writes values in RDB's plain encodings, where a collection is a count and then its elements. */
final class ValueWriter {
  private final RdbOutput output;

  ValueWriter(RdbOutput output) {
    this.output = output;
  }

  static int typeOf(Entry entry) {
    return switch (entry.type()) {
      case STRING -> Rdb.TYPE_STRING;
      case LIST -> Rdb.TYPE_LIST;
      case SET -> Rdb.TYPE_SET;
      case HASH -> Rdb.TYPE_HASH;
      case ZSET -> Rdb.TYPE_ZSET;
    };
  }

  void write(Entry entry) {
    StringValue string = entry.asString();
    output.writeString(string.range(0, string.length()));
  }
}
