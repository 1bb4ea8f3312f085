package dev.redoubt.server.storage.stream;

import dev.redoubt.bytes.Memory;
import dev.redoubt.server.storage.memory.Allocator;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.memory.Relocation;
import dev.redoubt.server.storage.memory.SizeClasses;

/**
 * A run of a stream's entries. This block stays where it is, for the index, while the entries grow
 * in a block of their own.
 *
 * <pre>
 * page  | key of the first ID | last ID (16) | entries (8) | capacity (4) | length (4) |
 *       | offset of the first live entry (4) | live (4) | deleted (4) | weight (4) |
 * entry | flags (1) | milliseconds | sequence | number of fields | fields... | values... |
 * </pre>
 *
 * <p>An entry is framed as a list's element is, so a page can be walked both ways. Its numbers are
 * {@link Varint}s and its words {@link Blob}s. Milliseconds count from the page's first ID, and so
 * does the sequence within that millisecond. An entry whose fields are those of the page's first
 * has only values. A deleted entry is flagged and stays until its page has no live one.
 *
 * <p>The weight is what the page takes in Redis's format. Pages end where Redis's would, so
 * approximate trimming removes the same entries.
 */
final class Page {
  static final int DELETED_FLAG = 1;
  static final int SHARES_FIELDS_FLAG = 2;

  /** The flags and the ID of a page's first entry. */
  private static final int FIRST_HEAD_BYTES = 3;

  private static final int LAST_ID = Index.ID_KEY_BYTES;
  private static final int ENTRIES = LAST_ID + StreamId.BYTES;
  private static final int CAPACITY = ENTRIES + Long.BYTES;
  private static final int LENGTH = CAPACITY + Integer.BYTES;
  private static final int FIRST_LIVE = LENGTH + Integer.BYTES;
  private static final int LIVE = FIRST_LIVE + Integer.BYTES;
  private static final int DELETED = LIVE + Integer.BYTES;
  private static final int WEIGHT = DELETED + Integer.BYTES;
  private static final int BYTES = WEIGHT + Integer.BYTES;

  private Page() {}

  static long create(Index indexes, StreamId firstId, int capacity) {
    long page = indexes.allocator.allocate(BYTES);
    Memory.fill(page, BYTES, 0);
    indexes.writeId(page, firstId);
    Memory.putLong(page + ENTRIES, indexes.allocator.allocate(capacity));
    Memory.putInt(page + CAPACITY, capacity);
    return page;
  }

  static long duplicate(Allocator allocator, long page) {
    long copy = allocator.duplicate(page, BYTES);
    Memory.putLong(copy + ENTRIES, allocator.duplicate(start(page), capacity(page)));
    return copy;
  }

  static long relocate(long page, Relocation relocation) {
    relocation.moveAt(page + ENTRIES, capacity(page));
    return relocation.move(page, BYTES);
  }

  static void free(Allocator allocator, long page) {
    allocator.free(start(page), capacity(page));
    allocator.free(page, BYTES);
  }

  static long footprintBytes(long page) {
    return SizeClasses.roundUp(BYTES) + SizeClasses.roundUp(capacity(page));
  }

  static StreamId firstId(long page) {
    return Index.id(page);
  }

  /** Like the first ID, it may be that of a deleted entry. */
  static StreamId lastId(long page) {
    return StreamId.read(page + LAST_ID);
  }

  static long start(long page) {
    return Memory.getLong(page + ENTRIES);
  }

  /** No entry before this address is live. */
  static long liveStart(long page) {
    return start(page) + Memory.getInt(page + FIRST_LIVE);
  }

  static long end(long page) {
    return start(page) + length(page);
  }

  static int length(long page) {
    return Memory.getInt(page + LENGTH);
  }

  static int live(long page) {
    return Memory.getInt(page + LIVE);
  }

  static int deleted(long page) {
    return Memory.getInt(page + DELETED);
  }

  static int weight(long page) {
    return Memory.getInt(page + WEIGHT);
  }

  /** Where the first entry's number of fields is. */
  static long sharedFields(long page) {
    return body(start(page)) + FIRST_HEAD_BYTES;
  }

  /** Where an entry's flags are. */
  static long body(long entry) {
    return entry + Blob.prefixBytes(Blob.length(entry));
  }

  /** Counts a new last entry, and returns where its bytes go. */
  static long extend(Allocator allocator, long page, StreamId id, int bytes, int weight) {
    int length = length(page);
    if (length + bytes > capacity(page)) {
      resize(allocator, page, length + length / 2 + bytes);
    }
    id.write(page + LAST_ID);
    add(page + LENGTH, bytes);
    add(page + LIVE, 1);
    add(page + WEIGHT, weight);
    return start(page) + length;
  }

  /** Gives up the room of a page that will not grow. */
  static void seal(Allocator allocator, long page) {
    resize(allocator, page, length(page));
  }

  static void markDeleted(long page, long entry) {
    Memory.putByte(body(entry), Memory.getByte(body(entry)) | DELETED_FLAG);
    add(page + LIVE, -1);
    add(page + DELETED, 1);
  }

  static void setLiveStart(long page, long entry) {
    Memory.putInt(page + FIRST_LIVE, (int) (entry - start(page)));
  }

  /** Forgets the entries from {@code end} on, which are {@code count} deleted ones. */
  static void truncate(long page, long end, int count, StreamId lastId) {
    Memory.putInt(page + LENGTH, (int) (end - start(page)));
    add(page + DELETED, -count);
    lastId.write(page + LAST_ID);
  }

  private static int capacity(long page) {
    return Memory.getInt(page + CAPACITY);
  }

  private static void resize(Allocator allocator, long page, int capacity) {
    Memory.putLong(page + ENTRIES, allocator.resize(start(page), capacity(page), capacity));
    Memory.putInt(page + CAPACITY, capacity);
  }

  private static void add(long field, int amount) {
    Memory.putInt(field, Memory.getInt(field) + amount);
  }
}
