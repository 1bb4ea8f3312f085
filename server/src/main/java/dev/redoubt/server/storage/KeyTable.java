package dev.redoubt.server.storage;

import dev.redoubt.bytes.Memory;
import dev.redoubt.server.storage.memory.Relocation;
import dev.redoubt.server.storage.table.HashTable;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a database. It is apart from the database's number so that flushing and swapping take
 * no time, and a snapshot can go on reading a table that has been flushed.
 */
final class KeyTable {
  long header;
  final Deadlines deadlines = new Deadlines();

  /** Of each hash, the earliest deadline of a field. */
  final Deadlines fieldDeadlines = new Deadlines();

  private final Heap heap;
  private final LongSupplier versions;

  /** The {@link KeyRecord#MARK} of every record that no snapshot is waiting for. */
  private int mark;

  private @Nullable LongConsumer snapshot;
  private long version;

  /** {@code versions} never gives the same number twice, nor 0. */
  KeyTable(Heap heap, LongSupplier versions) {
    this.versions = versions;
    version = versions.getAsLong();
    this.heap = heap;
    header = heap.allocator().allocate(HashTable.HEADER_BYTES);
    heap.tables().create(header);
  }

  long size() {
    return HashTable.size(header);
  }

  /** While it stays the same, every record of this table stays where it is. */
  long version() {
    return version;
  }

  void insert(long hash, long record) {
    heap.tables().insert(header, hash, record);
  }

  void replace(long hash, long oldRecord, long newRecord) {
    version = versions.getAsLong();
    HashTable.replace(header, hash, oldRecord, newRecord);
  }

  void remove(long hash, long record) {
    version = versions.getAsLong();
    heap.tables().remove(header, hash, record);
    changeDeadline(hash, KeyRecord.deadline(record), Entry.NEVER);
    changeFieldDeadline(hash, KeyRecord.earliestFieldDeadline(record), Entry.NEVER);
  }

  void changeDeadline(long hash, long oldDeadline, long newDeadline) {
    deadlines.change(HashTable.cursorOf(header, hash), oldDeadline, newDeadline);
  }

  void changeFieldDeadline(long hash, long oldDeadline, long newDeadline) {
    if (oldDeadline != newDeadline) {
      fieldDeadlines.change(HashTable.cursorOf(header, hash), oldDeadline, newDeadline);
    }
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

  /** The table and the records, without what they own. */
  boolean relocate(Relocation relocation) {
    version = versions.getAsLong();
    header = relocation.move(header, HashTable.HEADER_BYTES);
    return HashTable.relocate(
        header, relocation, record -> relocation.move(record, KeyRecord::size));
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
