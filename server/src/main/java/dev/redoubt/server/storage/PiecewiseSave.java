package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;

/**
 * A snapshot's way through one value that is too large to save in a step. The usual writes of each
 * type warn it of the piece that they will disturb; any other write has it finish first.
 */
abstract sealed class PiecewiseSave permits StringSave, ListSave, TableSave, StreamSave {
  final Pieces pieces;
  private final Entry entry;
  private final Slice key = new Slice();

  /** The value's record, wherever it has moved. */
  long record;

  /** Whether the key has been deleted, and the record is kept only for this. */
  boolean isOrphan;

  /** {@code entry} is this object's own, and open on the record. */
  PiecewiseSave(Entry entry, Pieces pieces) {
    this.entry = entry;
    this.pieces = pieces;
    record = entry.record();
  }

  /** Saves a little more, or says that nothing was left. */
  abstract boolean saveNext();

  /** The value as it is now. It is opened as a draft, in which nothing expires. */
  final Entry live() {
    entry.open(null, Blob.read(record, key), record);
    return entry;
  }
}
