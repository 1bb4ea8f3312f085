package dev.redoubt.server.storage;

import dev.redoubt.bytes.Memory;
import dev.redoubt.server.storage.table.HashTable;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a database. It is apart from the database's number so that flushing and swapping take
 * no time, and a snapshot can go on reading a table that has been flushed.
 */
final class KeyTable {
  final long header;
  final Deadlines deadlines = new Deadlines();
  private final Heap heap;

  /** The {@link KeyRecord#MARK} of every record that no snapshot is waiting for. */
  private int mark;

  private @Nullable LongConsumer snapshot;

  KeyTable(Heap heap) {
    this.heap = heap;
    header = heap.allocator().allocate(HashTable.HEADER_BYTES);
    heap.tables().create(header);
  }

  long size() {
    return HashTable.size(header);
  }

  void insert(long hash, long record) {
    heap.tables().insert(header, hash, record);
  }

  void replace(long hash, long oldRecord, long newRecord) {
    HashTable.replace(header, hash, oldRecord, newRecord);
  }

  void remove(long hash, long record) {
    heap.tables().remove(header, hash, record);
    changeDeadline(hash, KeyRecord.deadline(record), Entry.NEVER);
  }

  void changeDeadline(long hash, long oldDeadline, long newDeadline) {
    deadlines.change(HashTable.cursorOf(header, hash), oldDeadline, newDeadline);
  }

  int mark() {
    return mark;
  }

  /** From now on each present record is handed to {@code saver} once, before it changes. */
  void beginSnapshot(LongConsumer saver) {
    snapshot = saver;
    mark ^= KeyRecord.MARK;
  }

  void endSnapshot() {
    snapshot = null;
  }

  boolean isInSnapshot() {
    return snapshot != null;
  }

  boolean awaitsSnapshot(int meta) {
    return (meta & KeyRecord.MARK) != mark;
  }

  /** Does nothing if the record has been saved, or is newer than the snapshot. */
  void saveForSnapshot(long record) {
    int meta = KeyRecord.meta(record);
    if (snapshot != null && awaitsSnapshot(meta)) {
      snapshot.accept(record);
      Memory.putInt(KeyRecord.metaAddress(record), meta ^ KeyRecord.MARK);
    }
  }

  /** As {@link HashTable#releaseSome}. */
  boolean releaseSome(LongConsumer freeRecord) {
    boolean gone = heap.tables().releaseSome(header, freeRecord);
    if (gone) {
      heap.allocator().free(header, HashTable.HEADER_BYTES);
    }
    return gone;
  }
}
