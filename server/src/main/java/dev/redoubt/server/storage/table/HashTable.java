package dev.redoubt.server.storage.table;

import static dev.redoubt.server.storage.table.Segment.EMPTY;
import static dev.redoubt.server.storage.table.Segment.SLOT_BYTES;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Allocator;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.memory.Estimate;
import dev.redoubt.server.storage.memory.Relocation;
import dev.redoubt.server.storage.memory.SizeClasses;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import java.util.random.RandomGenerator;

/**
 * Finds records by key. A record is any block that begins with its key as a {@link Blob}; the table
 * holds its address and the caller owns it. A table is {@link #HEADER_BYTES} that may lie anywhere
 * and be moved; one object of this class works on all tables of an allocator.
 *
 * <p>It is extendible hashing over ordered, open-addressed segments. A segment is resized, split or
 * merged on its own, so the table never pauses and stays 60 to 80% full: a record costs about 12
 * bytes, and a search two cache misses. Records lie in the order of their hashes whatever the
 * table's size, so a scan's cursor is simply a hash, and no resizing can make it miss a record.
 *
 * <pre>
 * | directory | records (8) |
 * </pre>
 */
public final class HashTable {
  private static final int SIZE = Directory.BYTES;
  public static final int HEADER_BYTES = SIZE + Long.BYTES;

  /** Room for this many is a single segment. */
  public static final int RECORDS_IN_ONE_PIECE = Resizer.MAX_RESERVED_RECORDS - 1;

  /** A cursor is this many first bits of a hash, so that it fits a double in any client. */
  public static final int CURSOR_BITS = 48;

  /** The cursor past the last record. */
  public static final long END = 1L << CURSOR_BITS;

  private static final int HASH_TO_CURSOR = Long.SIZE - CURSOR_BITS;

  private final Allocator allocator;
  private final Resizer resizer;

  public HashTable(Allocator allocator) {
    this.allocator = allocator;
    this.resizer = new Resizer(allocator);
  }

  public void create(long table) {
    Directory.create(allocator, table, resizer.emptySegment());
    Memory.putLong(table + SIZE, 0);
  }

  public static long size(long table) {
    return Memory.getLong(table + SIZE);
  }

  /** The record with this key, or 0. */
  public static long find(long table, Slice key) {
    return find(table, key.hash(), key);
  }

  /** The same, for a caller that has the key's {@link Slice#hash} at hand. */
  public static long find(long table, long keyHash, Slice key) {
    long hash = Directory.salted(table, keyHash);
    long segment = Directory.segmentFor(table, hash);
    int tag = Segment.tagFor(hash, Segment.depth(segment));
    for (long at = Segment.seek(Segment.home(segment, tag), tag); ; at += SLOT_BYTES) {
      long slot = Memory.getLong(at);
      if (Segment.tagOf(slot) != tag || slot == EMPTY) {
        return 0;
      }
      if (Blob.holds(Segment.recordOf(slot), key)) {
        return Segment.recordOf(slot);
      }
    }
  }

  /** Adds a record whose key, with this {@link Slice#hash}, is not in the table. */
  public void insert(long table, long keyHash, long record) {
    long hash = Directory.salted(table, keyHash);
    long segment = Directory.segmentFor(table, hash);
    while (!Segment.insert(segment, slotFor(segment, hash, record))) {
      resizer.grow(table, hash);
      segment = Directory.segmentFor(table, hash);
    }
    Memory.putLong(table + SIZE, size(table) + 1);
  }

  /** Makes room for about this many records in all, in time that grows with their number. */
  public void reserve(long table, long records) {
    resizer.reserve(table, records);
  }

  /** Notes that a record has moved. The old address is not read. */
  public static void replace(long table, long keyHash, long oldRecord, long newRecord) {
    long hash = Directory.salted(table, keyHash);
    long segment = Directory.segmentFor(table, hash);
    long at = Segment.locate(segment, slotFor(segment, hash, oldRecord));
    Memory.putLong(at, slotFor(segment, hash, newRecord));
  }

  /** Forgets a record that is in the table. No record is read. */
  public void remove(long table, long keyHash, long record) {
    long hash = Directory.salted(table, keyHash);
    long segment = Directory.segmentFor(table, hash);
    Segment.remove(segment, slotFor(segment, hash, record));
    Memory.putLong(table + SIZE, size(table) - 1);
    if (Segment.isSparse(segment)) {
      resizer.shrink(table, hash);
    }
  }

  /** Where in a scan a key with this {@link Slice#hash} comes. */
  public static long cursorOf(long table, long keyHash) {
    return Directory.salted(table, keyHash) >>> HASH_TO_CURSOR;
  }

  /** The visitor must not insert or remove. */
  public static void forEach(long table, LongConsumer visitor) {
    scan(table, 0, END, Long.MAX_VALUE, visitor);
  }

  /**
   * Visits about {@code count} records between two cursors, and returns the cursor to go on from,
   * which is {@code end} when none is left. Over a whole scan, a record that is in the table
   * throughout is visited; twice only if the table shrinks. The visitor must not insert or remove.
   */
  public static long scan(long table, long cursor, long end, long count, LongConsumer visitor) {
    long next = cursor;
    long wanted = count;
    while (next < end && wanted > 0) {
      long hash = next << HASH_TO_CURSOR;
      long segment = Directory.segmentFor(table, hash);
      int depth = Segment.depth(segment);
      long first = Directory.firstHash(hash, depth) >>> HASH_TO_CURSOR;
      int tagToCursor = CURSOR_BITS - Segment.TAG_BITS - depth;
      int tag = Segment.tagFor(hash, depth);
      long last = Segment.lastSlot(segment);
      for (long at = Segment.seek(Segment.home(segment, tag), tag); at < last; at += SLOT_BYTES) {
        long slot = Memory.getLong(at);
        if (slot == EMPTY) {
          continue;
        }
        // Records with one tag share a cursor, so they are visited together.
        long position = first + ((long) Segment.tagOf(slot) << tagToCursor);
        if (position >= end || (wanted <= 0 && position > next)) {
          return Math.min(position, end);
        }
        next = Math.max(next, position);
        wanted--;
        visitor.accept(Segment.recordOf(slot));
      }
      next = first + (END >>> depth);
    }
    return Math.min(next, end);
  }

  /** A record of a table that is not empty. All are about equally likely. */
  public static long random(long table, RandomGenerator random) {
    long hash = random.nextLong();
    long segment = Directory.segmentFor(table, hash);
    while (Segment.count(segment) == 0) {
      hash = Directory.hashAfter(hash, segment);
      segment = Directory.segmentFor(table, hash);
    }
    long first = Segment.firstSlot(segment);
    int slots = (int) (Segment.lastSlot(segment) - first) / SLOT_BYTES;
    long slot;
    do {
      slot = Memory.getLong(first + (long) random.nextInt(slots) * SLOT_BYTES);
    } while (slot == EMPTY);
    return Segment.recordOf(slot);
  }

  /** The memory of the table and its records, judged by about {@code samples} of each. */
  public static long footprintBytes(long table, long samples, LongUnaryOperator recordBytes) {
    Estimate segments = new Estimate(samples);
    long hash = 0;
    do {
      long segment = Directory.segmentFor(table, hash);
      segments.add(SizeClasses.roundUp(Segment.bytes(segment)), END >>> Segment.depth(segment));
      hash = Directory.hashAfter(hash, segment);
    } while (hash != 0 && segments.wantsMore());
    Estimate records = new Estimate(samples);
    LongConsumer measure =
        record -> records.add(SizeClasses.roundUp(recordBytes.applyAsLong(record)), 1);
    scan(table, 0, END, samples, measure);
    return Directory.footprintBytes(table) + segments.amountOf(END) + records.amountOf(size(table));
  }

  /** Turns a byte-for-byte copy of a header into a table of its own, with copied records. */
  public void duplicate(long table, LongUnaryOperator copyRecord) {
    Directory.duplicate(allocator, table);
    long hash = 0;
    do {
      long segment = Segment.duplicate(allocator, Directory.segmentFor(table, hash));
      Directory.put(table, hash, segment);
      Segment.replaceRecords(segment, copyRecord);
      hash = Directory.hashAfter(hash, segment);
    } while (hash != 0);
  }

  /** Takes the walk to the table's own blocks, and lets {@code moveRecord} move each record. */
  public static boolean relocate(long table, Relocation relocation, LongUnaryOperator moveRecord) {
    Directory.relocate(table, relocation);
    return relocation.loop(
        END,
        cursor -> {
          long hash = cursor << HASH_TO_CURSOR;
          long segment = Segment.relocate(Directory.segmentFor(table, hash), relocation);
          Directory.put(table, hash, segment);
          Segment.replaceRecords(segment, moveRecord);
          relocation.spend(Segment.count(segment));
          return (cursor | ((END >>> Segment.depth(segment)) - 1)) + 1;
        });
  }

  /**
   * Frees one segment, handing its records to {@code freeRecord}, and says whether the whole table
   * is now gone. After the first call the table is good for nothing but further calls.
   */
  public boolean releaseSome(long table, LongConsumer freeRecord) {
    // A dying table needs no size, so the field keeps the progress, as a negative cursor.
    long cursor = Math.max(0, -size(table));
    long segment = Directory.segmentFor(table, cursor << HASH_TO_CURSOR);
    long end = cursor + (END >>> Segment.depth(segment));
    scan(table, cursor, end, Long.MAX_VALUE, freeRecord);
    Segment.free(allocator, segment);
    Memory.putLong(table + SIZE, -end);
    if (end == END) {
      Directory.free(allocator, table);
    }
    return end == END;
  }

  private static long slotFor(long segment, long hash, long record) {
    return Segment.slot(Segment.tagFor(hash, Segment.depth(segment)), record);
  }
}
