package dev.redoubt.server.storage;

import static dev.redoubt.server.storage.KeyRecord.ENCODING_MASK;
import static dev.redoubt.server.storage.KeyRecord.FLAGS_MASK;
import static dev.redoubt.server.storage.KeyRecord.META_BYTES;
import static dev.redoubt.server.storage.KeyRecord.STAMP_SHIFT;
import static dev.redoubt.server.storage.KeyRecord.TIMED;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.memory.SizeClasses;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The part of an {@link Entry} that knows the layout of a {@link KeyRecord}: it reads the fields,
 * and resizes the block while keeping the table in step. It tells nobody of a change.
 */
abstract sealed class RecordCursor permits Entry {
  final Keyspace keyspace;
  final Heap heap;
  final Usage usage;
  private final Slice key = new Slice();

  /** Null for a draft. */
  @Nullable KeyTable table;

  int meta;
  long deadline;
  private long record;
  private long value;
  private int valueLength;

  RecordCursor(Keyspace keyspace, Heap heap) {
    this.keyspace = keyspace;
    this.heap = heap;
    this.usage = keyspace.usage();
  }

  /** {@code record} is 0 if the key is missing. */
  void open(@Nullable KeyTable table, Slice key, long record) {
    this.table = table;
    this.key.set(key);
    if (record == 0) {
      forget();
      return;
    }
    long metaAddress = record + Blob.size(key.length());
    this.record = record;
    meta = Memory.getInt(metaAddress);
    deadline = KeyRecord.deadline(metaAddress, meta);
    long blob = metaAddress + KeyRecord.valueOffset(meta);
    valueLength = Blob.length(blob);
    value = blob + Blob.prefixBytes(valueLength);
  }

  public Slice key() {
    return key;
  }

  public boolean exists() {
    return record != 0;
  }

  /** Of a key that exists. */
  public ValueType type() {
    return encoding().type;
  }

  /** In Unix milliseconds, or {@link Entry#NEVER}. */
  public long deadline() {
    return deadline;
  }

  /**
   * The memory that a key which exists takes, without its slot in the key table. It is exact for a
   * value of at most {@code samples} members.
   */
  public long footprintBytes(long samples) {
    Structure structure = encoding().structure;
    return SizeClasses.roundUp(size())
        + (structure == null ? 0 : structure.footprintBytes(value, samples));
  }

  /** Empty while {@link Usage} tracks frequencies. */
  public OptionalInt idleSeconds() {
    return usage.tracksFrequency()
        ? OptionalInt.empty()
        : OptionalInt.of(usage.idleSeconds(KeyRecord.stamp(meta)));
  }

  /** Empty unless {@link Usage} tracks frequencies. */
  public OptionalInt frequency() {
    return usage.tracksFrequency()
        ? OptionalInt.of(usage.frequency(KeyRecord.stamp(meta)))
        : OptionalInt.empty();
  }

  /** Of a key that exists. It does nothing while frequencies are tracked. */
  public void setIdleSeconds(long seconds) {
    if (!usage.tracksFrequency()) {
      setStamp(usage.withIdleSeconds(seconds));
    }
  }

  /** Of a key that exists. It does nothing unless frequencies are tracked. */
  public void setFrequency(int frequency) {
    if (usage.tracksFrequency()) {
      setStamp(usage.withFrequency(frequency));
    }
  }

  /** Meaningless while the key is missing. */
  Encoding encoding() {
    return KeyRecord.encoding(meta);
  }

  long value() {
    return value;
  }

  /** 0 while the key is missing. */
  int valueLength() {
    return valueLength;
  }

  long record() {
    return record;
  }

  /** Changes the encoding of a key that exists to one that reads alike, which is not a write. */
  void relabel(Encoding encoding) {
    setMeta((meta & ~ENCODING_MASK) | encoding.code());
  }

  /** Lays the record out anew, keeping the first {@code keptBytes} of the value. */
  void resize(long newDeadline, int length, int keptBytes) {
    long oldDeadline = exists() ? deadline : Entry.NEVER;
    int stamp = exists() ? KeyRecord.stamp(meta) : usage.ofNewKey();
    int flags = (meta & ENCODING_MASK) | (newDeadline == Entry.NEVER ? 0 : TIMED);
    long metaOffset = Blob.size(key.length());
    long blobOffset = metaOffset + KeyRecord.valueOffset(flags);
    long valueOffset = blobOffset + Blob.prefixBytes(length);
    if (!exists()) {
      create(valueOffset + length);
    } else if (length != valueLength || record + valueOffset != value) {
      reallocate(valueOffset, length, keptBytes);
    }
    setMeta(flags | (table == null ? 0 : table.mark()) | stamp << STAMP_SHIFT);
    if (newDeadline != Entry.NEVER) {
      Memory.putLong(record + metaOffset + META_BYTES, newDeadline);
    }
    value = Blob.writePrefix(record + blobOffset, length);
    valueLength = length;
    deadline = newDeadline;
    if (newDeadline != oldDeadline && table != null) {
      table.changeDeadline(key.hash(), oldDeadline, newDeadline);
    }
  }

  private void create(long size) {
    record = heap.allocator().allocate(size);
    Blob.write(record, key);
    if (table != null) {
      table.insert(key.hash(), record);
    }
  }

  private void reallocate(long valueOffset, int length, int keptBytes) {
    long oldOffset = value - record;
    long oldSize = size();
    if (valueOffset < oldOffset) {
      Memory.copy(value, record + valueOffset, keptBytes);
    }
    long moved = heap.allocator().resize(record, oldSize, valueOffset + length);
    if (valueOffset > oldOffset) {
      Memory.copy(moved + oldOffset, moved + valueOffset, keptBytes);
    }
    if (moved != record) {
      follow(moved);
    }
  }

  private void follow(long moved) {
    keyspace.piecewiseSaves.noteMove(record, moved);
    if (table != null) {
      table.replace(key.hash(), record, moved);
    }
    record = moved;
  }

  long size() {
    return value + valueLength - record;
  }

  void setStamp(int stamp) {
    setMeta((meta & FLAGS_MASK) | stamp << STAMP_SHIFT);
  }

  private void setMeta(int newMeta) {
    meta = newMeta;
    Memory.putInt(record + Blob.size(key.length()), newMeta);
  }

  long unlink() {
    if (table != null) {
      table.remove(key.hash(), record);
    }
    return record;
  }

  void forget() {
    record = 0;
    valueLength = 0;
    deadline = Entry.NEVER;
  }
}
