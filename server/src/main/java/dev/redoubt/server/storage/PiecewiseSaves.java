package dev.redoubt.server.storage;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/** The large values that a snapshot has begun and not finished. */
final class PiecewiseSaves {
  /** Saving an element takes about as long as copying this many bytes. */
  private static final int BYTES_PER_ELEMENT = 512;

  private static final int SIZE_SAMPLES = 8;

  private final Keyspace keyspace;
  private final Heap heap;
  private final Map<Long, PiecewiseSave> byRecord = new HashMap<>();
  private final SequencedSet<PiecewiseSave> oldestFirst = new LinkedHashSet<>();

  PiecewiseSaves(Keyspace keyspace, Heap heap) {
    this.keyspace = keyspace;
    this.heap = heap;
  }

  boolean isNeededFor(Entry entry) {
    long limit = heap.limits().wholeSaveBytes;
    Structure structure = entry.encoding().structure;
    if (structure == null) {
      return false;
    }
    if (entry.type() == ValueType.STRING) {
      return entry.asString().length() > limit;
    }
    long elements =
        switch (entry.type()) {
          case LIST -> entry.asList().size();
          case HASH, SET, ZSET -> TableSave.members(entry);
          case STREAM -> entry.asStream().pages() > 1 ? entry.asStream().length() : 0;
          case STRING, BLOOM -> 0;
        };
    // A table's first members are a fair sample. The first pages of a list or a stream are not.
    long samples = structure.beginsWithTable() ? SIZE_SAMPLES : Long.MAX_VALUE;
    return elements > limit / BYTES_PER_ELEMENT
        || (elements > 0 && entry.footprintBytes(samples) > limit);
  }

  void begin(Entry value, Pieces pieces) {
    Entry own = new Entry(keyspace, heap);
    own.open(null, value.key(), value.record());
    PiecewiseSave save =
        switch (value.type()) {
          case STRING -> new StringSave(own, pieces);
          case LIST -> new ListSave(own, pieces, new Entry(keyspace, heap));
          case STREAM -> new StreamSave(own, pieces);
          default -> new TableSave(own, pieces);
        };
    byRecord.put(save.record, save);
    oldestFirst.add(save);
  }

  boolean isEmpty() {
    return byRecord.isEmpty();
  }

  @Nullable PiecewiseSave of(long record) {
    return isEmpty() ? null : byRecord.get(record);
  }

  void noteMove(long oldRecord, long newRecord) {
    if (of(oldRecord) != null) {
      PiecewiseSave save = requireNonNull(byRecord.remove(oldRecord));
      save.record = newRecord;
      byRecord.put(newRecord, save);
    }
  }

  /** Says whether a deleted record is still needed. If so, it is discarded again later. */
  boolean adopt(long record) {
    PiecewiseSave save = of(record);
    if (save != null) {
      save.isOrphan = true;
    }
    return save != null;
  }

  /** Saves a little more of the oldest, which the others' bytes wait for. There must be one. */
  void advance() {
    PiecewiseSave save = oldestFirst.getFirst();
    if (!save.saveNext()) {
      end(save);
    }
  }

  void finish(PiecewiseSave save) {
    while (save.saveNext()) {}
    end(save);
  }

  private void end(PiecewiseSave save) {
    byRecord.remove(save.record);
    oldestFirst.remove(save);
    save.pieces.end();
    if (save.isOrphan) {
      keyspace.reclaimer.discard(save.record);
    }
  }
}
