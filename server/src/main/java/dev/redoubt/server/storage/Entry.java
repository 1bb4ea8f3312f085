package dev.redoubt.server.storage;

import static dev.redoubt.server.storage.KeyRecord.ENCODING_MASK;
import static dev.redoubt.server.storage.KeyRecord.FLAGS_MASK;
import static dev.redoubt.server.storage.KeyRecord.MARK;
import static dev.redoubt.server.storage.KeyRecord.META_BYTES;
import static dev.redoubt.server.storage.KeyRecord.STAMP_SHIFT;
import static dev.redoubt.server.storage.KeyRecord.TIMED;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.memory.SizeClasses;
import dev.redoubt.server.storage.stream.StreamValue;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A cursor on one key, present or not, from {@link Database#open} until {@link
 * Keyspace#closeEntries}.
 *
 * <p>A missing key reads as an empty value of any type. The first write creates it, and a
 * collection that becomes empty deletes it. Every write passes through {@link #noteChange}, which
 * is how snapshots and the log learn of it, so a command has nothing to remember.
 *
 * <p>A write may move the key's memory. That ends the life of the slices that its value gave out,
 * which therefore cannot be written back to it, and of any other entry that is open on the same
 * key.
 */
public final class Entry {
  /** The deadline of a key that does not expire. */
  public static final long NEVER = -1;

  /** Tells {@link #setString} to keep the deadline. */
  public static final long SAME_DEADLINE = -2;

  private static final int MISSING = -1;

  final Heap heap;
  private final Keyspace keyspace;
  private final Usage usage;
  private final Slice key = new Slice();
  private final StringValue string = new StringValue(this);
  private @Nullable HashValue hash;
  private @Nullable ListValue list;
  private @Nullable SetValue set;
  private @Nullable SortedSetValue sortedSet;
  private @Nullable StreamValue stream;
  private @Nullable BloomValue bloom;

  /** Null for a draft. */
  private @Nullable KeyTable table;

  private int database;

  private long record;
  private int meta;
  private long deadline;
  private long value;
  private int valueLength;
  private boolean changed;

  // Of a changed entry: its encoding before, or MISSING, and the bits of each Change since.
  private int formerCode;
  private int changes;

  Entry(Keyspace keyspace, Heap heap) {
    this.keyspace = keyspace;
    this.usage = keyspace.usage();
    this.heap = heap;
  }

  /** {@code record} is 0 if the key is missing. */
  void open(@Nullable KeyTable table, Slice key, long record) {
    this.table = table;
    this.key.set(key);
    this.changed = false;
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

  Entry in(Database database) {
    this.database = database.number();
    return this;
  }

  /** The number of the database that the key was opened in. */
  public int database() {
    return database;
  }

  /** A draft's value dies with it. */
  void close() {
    if (table == null && exists()) {
      delete();
    }
  }

  public Slice key() {
    return key;
  }

  public boolean exists() {
    return record != 0;
  }

  public boolean isChanged() {
    return changed;
  }

  public boolean isChangedForWatchers() {
    return changed && !underwent(Change.BOOKKEEPING);
  }

  public boolean underwent(Change change) {
    return changed && (changes & change.bit) != 0;
  }

  /** What a changed key held when it was opened, or null if it was missing. */
  public @Nullable ValueType formerType() {
    return formerCode == MISSING ? null : Encoding.of(formerCode).type;
  }

  /** Of a key that exists. */
  public ValueType type() {
    return encoding().type;
  }

  /** What {@code OBJECT ENCODING} says of a key that exists. */
  public String encodingLabel() {
    return type() == ValueType.STRING ? string.encodingLabel() : encoding().label;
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

  /** Counts as an access. */
  public Entry touch() {
    if (exists()) {
      setStamp(usage.afterAccess(KeyRecord.stamp(meta)));
    }
    return this;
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

  /** In Unix milliseconds, or {@link #NEVER}. */
  public long deadline() {
    return deadline;
  }

  /** Of a key that exists. A deadline that has passed is for the caller to turn into a deletion. */
  public void setDeadline(long newDeadline) {
    noteChange();
    resize(newDeadline, valueLength, valueLength);
    changes |= Change.RETIMED.bit;
  }

  /** For a whole new value that was made in the old one's bytes. It has no deadline. */
  public void countAsReplaced() {
    setDeadline(NEVER);
    changes = Change.REPLACED.bit;
  }

  /** Of a key that exists. */
  public void delete() {
    noteChange();
    long deleted = unlink();
    forget();
    keyspace.reclaimer.discard(deleted);
  }

  /** Replaces whatever the key holds, and its deadline. */
  public void setString(Slice bytes, long newDeadline) {
    string.overwrite(bytes, newDeadline == SAME_DEADLINE ? deadline : newDeadline);
    changes |= Change.REPLACED.bit | (newDeadline < 0 ? 0 : Change.RETIMED.bit);
  }

  /** Replaces whatever the key holds with a string that lasts, for the caller to fill. */
  public Slice setBlankString(int length) {
    noteChange();
    changes |= Change.REPLACED.bit;
    overwrite(Encoding.RAW_STRING, length, NEVER);
    return string.bytes();
  }

  /**
   * Replaces the value and deadline with those of another key or a draft, which is deleted. If the
   * source is missing, this key is deleted.
   */
  public void moveFrom(Entry source) {
    if (source.exists()) {
      source.noteChange();
      copyBytes(source);
      keyspace.piecewiseSaves.noteMove(source.record, record);
      if (usage.tracksFrequency()) {
        setStamp(KeyRecord.stamp(source.meta));
      }
      long size = source.size();
      heap.allocator().free(source.unlink(), size);
      source.forget();
      source.changes |= Change.MOVED_AWAY.bit;
    } else if (exists()) {
      delete();
    }
  }

  /** Replaces the value and deadline with copies of those of another key, which exists. */
  public void copyFrom(Entry source) {
    copyBytes(source);
    Structure structure = encoding().structure;
    if (structure != null) {
      structure.duplicate(heap, value);
    }
  }

  private void copyBytes(Entry source) {
    long target = overwrite(source.encoding(), source.valueLength, source.deadline);
    Memory.copy(source.value, target, source.valueLength);
    noteFieldDeadlines(NEVER);
    changes |= Change.REPLACED.bit;
  }

  // Typed views. Each throws WrongTypeException if the key holds something else.

  public StringValue asString() {
    require(ValueType.STRING);
    return string;
  }

  public HashValue asHash() {
    require(ValueType.HASH);
    if (hash == null) {
      hash = new HashValue(this);
    }
    return hash;
  }

  public ListValue asList() {
    require(ValueType.LIST);
    if (list == null) {
      list = new ListValue(this);
    }
    return list;
  }

  public SetValue asSet() {
    require(ValueType.SET);
    if (set == null) {
      set = new SetValue(this);
    }
    return set;
  }

  public SortedSetValue asSortedSet() {
    require(ValueType.ZSET);
    if (sortedSet == null) {
      sortedSet = new SortedSetValue(this);
    }
    return sortedSet;
  }

  public BloomValue asBloom() {
    require(ValueType.BLOOM);
    if (bloom == null) {
      bloom = new BloomValue(this);
    }
    return bloom;
  }

  public StreamValue asStream() {
    require(ValueType.STREAM);
    if (stream == null) {
      stream = StreamAnchor.view(this);
    }
    return stream;
  }

  private void require(ValueType wanted) {
    if (exists() && type() != wanted) {
      throw new WrongTypeException();
    }
  }

  // What the views work with: the value as a run of bytes.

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

  /** Comes before any write to the value's bytes or structure. The methods below call it. */
  void beforeChange() {
    PiecewiseSave save = beforePartialChange();
    if (save != null) {
      keyspace.piecewiseSaves.finish(save);
    }
  }

  /** Takes its place for a write to one member of a hash table. */
  void beforeChange(Slice member) {
    if (beforePartialChange() instanceof TableSave save) {
      save.beforeChange(member);
    }
  }

  /** Takes its place for a writer that will warn a snapshot that is partway through the value. */
  @Nullable PiecewiseSave beforePartialChange() {
    noteChange();
    return keyspace.piecewiseSaves.of(record);
  }

  /** Is enough for a write that leaves the value's own bytes as they are. */
  void noteChange() {
    if (!changed && table != null) {
      changed = true;
      changes = 0;
      formerCode = exists() ? meta & ENCODING_MASK : MISSING;
      keyspace.countChange();
      saveForSnapshot();
      if (usage.tracked == Usage.Tracked.LAST_WRITE && exists()) {
        setStamp(usage.ofNewKey());
      }
    }
  }

  /** Makes a change that no command asked for, and so does not count as this entry's. */
  void quietly(Runnable change) {
    boolean wasChanged = changed;
    saveForSnapshot();
    changed = true;
    change.run();
    changed = wasChanged;
  }

  private void saveForSnapshot() {
    if (table != null && exists() && table.awaitsSnapshot(meta)) {
      table.saveForSnapshot(record);
      meta ^= MARK;
    }
  }

  // What a hash needs for the deadlines of its fields.

  boolean timesFields() {
    return exists() && encoding().timesFields();
  }

  long earliestFieldDeadline() {
    return exists() ? TimedHash.earliest(encoding(), value) : NEVER;
  }

  /** Follows a write that may have changed the earliest deadline from {@code former}. */
  void noteFieldDeadlines(long former) {
    if (table != null) {
      table.changeFieldDeadline(key.hash(), former, earliestFieldDeadline());
    }
  }

  long now() {
    return keyspace.now();
  }

  /** Nothing expires in a draft. */
  boolean hasPassed(long fieldDeadline) {
    return keyspace.hasExpired(fieldDeadline) && table != null;
  }

  boolean deletesExpired() {
    return keyspace.deletesExpiredKeys();
  }

  void reportExpired(List<byte[]> fields) {
    keyspace.observer.fieldsExpired(keyspace.databases().get(database), key, fields, !exists());
  }

  /** For a value of which some writes are only {@link Change#BOOKKEEPING}. */
  void noteChange(boolean isBookkeeping) {
    boolean onlyBookkeeping = isBookkeeping && (!changed || underwent(Change.BOOKKEEPING));
    noteChange();
    changes = (changes & ~Change.BOOKKEEPING.bit) | (onlyBookkeeping ? Change.BOOKKEEPING.bit : 0);
  }

  /**
   * Changes the value's form ahead of writes that may not come. Only creating the key is a write.
   */
  void reencode(Runnable conversion) {
    if (exists()) {
      quietly(conversion);
    } else {
      conversion.run();
    }
  }

  /** Frees the old value, whatever it is, and returns where the new one's bytes go. */
  long overwrite(Encoding encoding, int length, long newDeadline) {
    boolean isBeingSaved = beforePartialChange() != null;
    if (exists() && (encoding().structure != null || encoding().timesFields() || isBeingSaved)) {
      delete();
    }
    meta = (meta & ~ENCODING_MASK) | encoding.code();
    resize(newDeadline, length, 0);
    return value;
  }

  /**
   * Gives the value a new encoding and length, creating the key if need be, and returns where its
   * bytes go. The old bytes are lost, and a structure that they led to is the caller's to free.
   */
  long recode(Encoding encoding, int length) {
    beforeChange();
    meta = (meta & ~ENCODING_MASK) | encoding.code();
    resize(deadline, length, 0);
    return value;
  }

  /** Changes the encoding of a key that exists to one that reads alike, which is not a write. */
  void relabel(Encoding encoding) {
    setMeta((meta & ~ENCODING_MASK) | encoding.code());
  }

  /**
   * In a key that exists, replaces {@code removed} bytes at {@code offset} with room for {@code
   * inserted} ones, and returns the address of that room.
   */
  long splice(int offset, int removed, int inserted) {
    if (offset == valueLength) {
      noteChange();
    } else {
      beforeChange();
    }
    int tail = valueLength - offset - removed;
    int length = Math.addExact(valueLength, inserted - removed);
    if (inserted > removed) {
      resize(deadline, length, valueLength);
    }
    if (inserted != removed && tail > 0) {
      Memory.copy(value + offset + removed, value + offset + inserted, tail);
    }
    if (inserted < removed) {
      resize(deadline, length, length);
    }
    return value + offset;
  }

  /**
   * Deletes a collection whose last element has gone. If this entry adds another, the key comes
   * back with its deadline, as when a list of one is rotated.
   */
  void deleteEmptied() {
    long kept = deadline;
    delete();
    deadline = kept;
    changes |= Change.EMPTIED.bit;
  }

  /** Lays the record out anew, keeping the first {@code keptBytes} of the value. */
  private void resize(long newDeadline, int length, int keptBytes) {
    long oldDeadline = exists() ? deadline : NEVER;
    int stamp = exists() ? KeyRecord.stamp(meta) : usage.ofNewKey();
    int flags = (meta & ENCODING_MASK) | (newDeadline == NEVER ? 0 : TIMED);
    long metaOffset = Blob.size(key.length());
    long blobOffset = metaOffset + KeyRecord.valueOffset(flags);
    long valueOffset = blobOffset + Blob.prefixBytes(length);
    if (!exists()) {
      create(valueOffset + length);
    } else if (length != valueLength || record + valueOffset != value) {
      reallocate(valueOffset, length, keptBytes);
    }
    setMeta(flags | (table == null ? 0 : table.mark()) | stamp << STAMP_SHIFT);
    if (newDeadline != NEVER) {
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
      keyspace.piecewiseSaves.noteMove(record, moved);
      if (table != null) {
        table.replace(key.hash(), record, moved);
      }
    }
    record = moved;
  }

  private long size() {
    return value + valueLength - record;
  }

  private void setStamp(int stamp) {
    setMeta((meta & FLAGS_MASK) | stamp << STAMP_SHIFT);
  }

  private void setMeta(int newMeta) {
    meta = newMeta;
    Memory.putInt(record + Blob.size(key.length()), newMeta);
  }

  private long unlink() {
    if (table != null) {
      table.remove(key.hash(), record);
    }
    return record;
  }

  private void forget() {
    record = 0;
    valueLength = 0;
    deadline = NEVER;
  }
}
