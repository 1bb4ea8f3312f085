package dev.redoubt.server.storage;

import static dev.redoubt.server.storage.KeyRecord.ENCODING_MASK;
import static dev.redoubt.server.storage.KeyRecord.MARK;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.stream.StreamValue;
import java.util.List;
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
public final class Entry extends RecordCursor {
  /** The deadline of a key that does not expire. */
  public static final long NEVER = -1;

  /** Tells {@link #setString} to keep the deadline. */
  public static final long SAME_DEADLINE = -2;

  private static final int MISSING = -1;

  private final StringValue string = new StringValue(this);
  private @Nullable HashValue hash;
  private @Nullable ListValue list;
  private @Nullable SetValue set;
  private @Nullable SortedSetValue sortedSet;
  private @Nullable StreamValue stream;
  private @Nullable BloomValue bloom;

  /** Has every packed name of the key, or is null. */
  @Nullable NameFilter names;

  private int database;
  private boolean changed;

  // Of a changed entry: its encoding before, or MISSING, and the bits of each Change since.
  private int formerCode;
  private int changes;

  Entry(Keyspace keyspace, Heap heap) {
    super(keyspace, heap);
  }

  @Override
  void open(@Nullable KeyTable table, Slice key, long record) {
    changed = false;
    names = null;
    super.open(table, key, record);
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

  /** What {@code OBJECT ENCODING} says of a key that exists. */
  public String encodingLabel() {
    return type() == ValueType.STRING ? string.encodingLabel() : encoding().label;
  }

  /** Counts as an access. */
  public Entry touch() {
    if (exists()) {
      setStamp(usage.afterAccess(KeyRecord.stamp(meta)));
    }
    return this;
  }

  /** Of a key that exists. A deadline that has passed is for the caller to turn into a deletion. */
  public void setDeadline(long newDeadline) {
    noteChange();
    resize(newDeadline, valueLength(), valueLength());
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
    string.renew(Encoding.RAW_STRING, length, NEVER);
    changes |= Change.REPLACED.bit;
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
      keyspace.piecewiseSaves.noteMove(source.record(), record());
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
      structure.duplicate(heap, value());
    }
  }

  private void copyBytes(Entry source) {
    names = null;
    long target = overwrite(source.encoding(), source.valueLength(), source.deadline);
    Memory.copy(source.value(), target, source.valueLength());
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

  /** Announces about this many members or fields, which makes a missing key quicker to fill. */
  public void expectNames(long count) {
    if (count >= NameFilter.FEWEST_NAMES && !exists()) {
      names = new NameFilter();
    }
  }

  /** Follows the writing of a packed name. */
  void noteName(Slice name) {
    if (names != null) {
      names.add(name);
    }
  }

  boolean rulesOut(Slice name) {
    return names != null && names.rulesOut(name);
  }

  private void require(ValueType wanted) {
    if (exists() && type() != wanted) {
      throw new WrongTypeException();
    }
  }

  // What the views work with: the value as a run of bytes.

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
    return keyspace.piecewiseSaves.of(record());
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
      table.saveForSnapshot(record());
      meta ^= MARK;
    }
  }

  // What a hash needs for the deadlines of its fields.

  boolean timesFields() {
    return exists() && encoding().timesFields();
  }

  long earliestFieldDeadline() {
    return exists() ? TimedHash.earliest(encoding(), value()) : NEVER;
  }

  /** Follows a write that may have changed the earliest deadline from {@code former}. */
  void noteFieldDeadlines(long former) {
    if (table != null) {
      table.changeFieldDeadline(key().hash(), former, earliestFieldDeadline());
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

  void reportExpired(List<Slice> fields) {
    keyspace.observer.fieldsExpired(keyspace.databases().get(database), key(), fields, !exists());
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
    noteChange();
    if (exists() && (encoding().structure != null || encoding().timesFields())) {
      discardValue();
    }
    meta = (meta & ~ENCODING_MASK) | encoding.code();
    resize(newDeadline, length, 0);
    return value();
  }

  /** A string leaves its record to the next value, and with it the key's frequency. */
  private void discardValue() {
    if (encoding() == Encoding.LONG_STRING && !isBeingSaved()) {
      LongString.STRUCTURE.releaseSome(heap, value());
    } else {
      delete();
    }
  }

  /** Whether a snapshot is partway through the value. A first change may bring that about. */
  boolean isBeingSaved() {
    return keyspace.piecewiseSaves.of(record()) != null;
  }

  /**
   * Gives the value a new encoding and length, creating the key if need be, and returns where its
   * bytes go. The old bytes are lost, and a structure that they led to is the caller's to free.
   */
  long recode(Encoding encoding, int length) {
    beforeChange();
    meta = (meta & ~ENCODING_MASK) | encoding.code();
    resize(deadline, length, 0);
    return value();
  }

  /**
   * In a key that exists, replaces {@code removed} bytes at {@code offset} with room for {@code
   * inserted} ones, and returns the address of that room.
   */
  long splice(int offset, int removed, int inserted) {
    if (offset == valueLength()) {
      noteChange();
    } else {
      beforeChange();
    }
    int tail = valueLength() - offset - removed;
    int length = Math.addExact(valueLength(), inserted - removed);
    if (inserted > removed) {
      resize(deadline, length, valueLength());
    }
    if (inserted != removed && tail > 0) {
      Memory.copy(value() + offset + removed, value() + offset + inserted, tail);
    }
    if (inserted < removed) {
      resize(deadline, length, length);
    }
    return value() + offset;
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
}
