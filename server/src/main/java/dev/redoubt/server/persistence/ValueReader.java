package dev.redoubt.server.persistence;

import dev.redoubt.server.persistence.RdbInput.Starved;
import dev.redoubt.server.persistence.RdbInput.Word;
import dev.redoubt.server.storage.Entry;

/** Reads values into keys. */
final class ValueReader {
  private final RdbInput input;
  private final Word first = new Word();

  ValueReader(RdbInput input) {
    this.input = input;
  }

  /** After {@link Starved}, call it again for the same key when more bytes have come. */
  void read(int type, Entry entry, long deadline) throws Starved {
    if (entry.exists()) {
      throw new RdbException("it comes twice");
    }
    if (type != Rdb.TYPE_STRING) {
      throw new RdbException("this type or encoding is not supported");
    }
    entry.setString(input.readString(first), deadline);
  }

  void release() {
    first.release();
  }
}
