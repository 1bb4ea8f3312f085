package dev.redoubt.server.storage.table;

import dev.redoubt.bytes.Memory;
import dev.redoubt.server.storage.memory.Allocator;
import dev.redoubt.server.storage.memory.Relocation;
import dev.redoubt.server.storage.memory.SizeClasses;
import java.util.function.LongUnaryOperator;

/**
 * The slots for all hashes that share their first {@code depth} bits.
 *
 * <pre>
 * handle   | depth (6 bits) | home slots (10 bits) | address (48 bits) |
 * memory   | count (4) | bytes (4) | home slots | overflow slots | one slot that stays empty |
 * slot     | tag (16 bits) | record's address (48 bits) |
 * </pre>
 *
 * <p>A tag is the 16 bits of the hash after the shared ones. It is scaled to the segment's size to
 * give a home slot, and a record sits at or after its home, in the order of tags. So a search stops
 * at the first greater tag, and a segment can take any size without its records being read.
 */
final class Segment {
  static final int TAG_BITS = 16;
  static final int SLOT_BYTES = Long.BYTES;

  /** It has the greatest tag, so it ends a search. */
  static final long EMPTY = -1;

  /** Few enough that rebuilding takes microseconds and a tag rarely matches by chance. */
  static final int MAX_RECORDS = 800;

  private static final int COUNT = 0;
  private static final int BYTES = COUNT + Integer.BYTES;

  private static final int ADDRESS_BITS = Long.SIZE - TAG_BITS;
  private static final long ADDRESS_MASK = (1L << ADDRESS_BITS) - 1;
  private static final int HOMES_BITS = 10;
  private static final int MAX_USUAL_WORDS = 1 << HOMES_BITS;
  private static final int MIN_WORDS = 8;

  /** The header, two overflow slots and the one that stays empty. */
  private static final int SPARE_WORDS = 4;

  // Shares of the home slots, in percent.
  private static final int BUILT_LOAD = 65;
  private static final int MAX_LOAD = 80;
  private static final int MIN_LOAD = 20;

  private Segment() {}

  static long slot(int tag, long record) {
    return (long) tag << ADDRESS_BITS | record;
  }

  static int tagOf(long slot) {
    return (int) (slot >>> ADDRESS_BITS);
  }

  static long recordOf(long slot) {
    return slot & ADDRESS_MASK;
  }

  static int tagFor(long hash, int depth) {
    return tagOf(hash << depth);
  }

  static int depth(long segment) {
    return (int) (segment >>> (ADDRESS_BITS + HOMES_BITS));
  }

  static int count(long segment) {
    return Memory.getInt(address(segment) + COUNT);
  }

  static long firstSlot(long segment) {
    return address(segment) + SLOT_BYTES;
  }

  /** The slot that stays empty. */
  static long lastSlot(long segment) {
    return address(segment) + bytes(segment) - SLOT_BYTES;
  }

  static long home(long segment, int tag) {
    return firstSlot(segment) + (long) ((tag * homes(segment)) >>> TAG_BITS) * SLOT_BYTES;
  }

  /** The first slot from {@code home} on whose tag is not smaller than {@code tag}. */
  static long seek(long home, int tag) {
    // Where a loop would stop is mispredicted, so the first slots are counted. They always exist.
    int smaller =
        oneIfSmaller(home, tag)
            + oneIfSmaller(home + SLOT_BYTES, tag)
            + oneIfSmaller(home + 2 * SLOT_BYTES, tag)
            + oneIfSmaller(home + 3 * SLOT_BYTES, tag);
    long at = home + (long) smaller * SLOT_BYTES;
    while (tagOf(Memory.getLong(at)) < tag) {
      at += SLOT_BYTES;
    }
    return at;
  }

  private static int oneIfSmaller(long at, int tag) {
    return (tagOf(Memory.getLong(at)) - tag) >>> (Integer.SIZE - 1);
  }

  /** Where a slot that is known to be in the segment lies. */
  static long locate(long segment, long slot) {
    long at = home(segment, tagOf(slot));
    for (long seen; (seen = Memory.getLong(at)) != slot; at += SLOT_BYTES) {
      if (seen == EMPTY) {
        throw new IllegalStateException("A record is missing from its table");
      }
    }
    return at;
  }

  /** Says no, having changed nothing, if the segment is too full. */
  static boolean insert(long segment, long slot) {
    int count = count(segment) + 1;
    long at = seek(home(segment, tagOf(slot)), tagOf(slot));
    long gap = at;
    while (Memory.getLong(gap) != EMPTY) {
      gap += SLOT_BYTES;
    }
    if (gap == lastSlot(segment) || count * 100 > homes(segment) * MAX_LOAD) {
      return false;
    }
    for (; gap > at; gap -= SLOT_BYTES) {
      Memory.putLong(gap, Memory.getLong(gap - SLOT_BYTES));
    }
    Memory.putLong(at, slot);
    Memory.putInt(address(segment) + COUNT, count);
    return true;
  }

  static void remove(long segment, long slot) {
    long at = locate(segment, slot);
    for (long next;
        (next = Memory.getLong(at + SLOT_BYTES)) != EMPTY && home(segment, tagOf(next)) <= at;
        at += SLOT_BYTES) {
      Memory.putLong(at, next);
    }
    Memory.putLong(at, EMPTY);
    Memory.putInt(address(segment) + COUNT, count(segment) - 1);
  }

  static boolean isSparse(long segment) {
    int count = count(segment);
    return count * 100 < (homes(segment) - MIN_WORDS) * MIN_LOAD || count == 0;
  }

  /** Copies the slots in order to {@code slots}, from {@code from} on, and returns their end. */
  static int read(long segment, long[] slots, int from) {
    int end = from;
    for (long at = firstSlot(segment), last = lastSlot(segment); at < last; at += SLOT_BYTES) {
      long slot = Memory.getLong(at);
      slots[end] = slot;
      end += Long.signum(~slot) & 1;
    }
    return end;
  }

  /** A segment for slots that are in tag order, with room to spare beyond {@code expected}. */
  static long build(Allocator allocator, int depth, long[] slots, int from, int to, int expected) {
    int count = to - from;
    int usualWords = roundUp(Math.min(MIN_WORDS + expected * 100 / BUILT_LOAD, MAX_USUAL_WORDS));
    int homes = usualWords - usualWords / 64 - SPARE_WORDS;
    // Tags can crowd at the end, as when the records before them were deleted during a scan.
    int filled = 0;
    for (int i = from; i < to; i++) {
      filled = Math.max(filled, (tagOf(slots[i]) * homes) >>> TAG_BITS) + 1;
    }
    int bytes = roundUp(Math.max(usualWords, filled + SPARE_WORDS)) * SLOT_BYTES;
    long address = allocator.allocate(bytes);
    long segment = ((long) depth << HOMES_BITS | homes) << ADDRESS_BITS | address;
    Memory.fill(address, bytes, (int) EMPTY);
    Memory.putInt(address + COUNT, count);
    Memory.putInt(address + BYTES, bytes);
    long at = address;
    for (int i = from; i < to; i++) {
      at = Math.max(at + SLOT_BYTES, home(segment, tagOf(slots[i])));
      Memory.putLong(at, slots[i]);
    }
    return segment;
  }

  static long duplicate(Allocator allocator, long segment) {
    return segment - address(segment) + allocator.duplicate(address(segment), bytes(segment));
  }

  static long relocate(long segment, Relocation relocation) {
    return segment - address(segment) + relocation.move(address(segment), bytes(segment));
  }

  static void replaceRecords(long segment, LongUnaryOperator replacement) {
    for (long at = firstSlot(segment), last = lastSlot(segment); at < last; at += SLOT_BYTES) {
      long slot = Memory.getLong(at);
      if (slot != EMPTY) {
        Memory.putLong(at, slot(tagOf(slot), replacement.applyAsLong(recordOf(slot))));
      }
    }
  }

  static void free(Allocator allocator, long segment) {
    allocator.free(address(segment), bytes(segment));
  }

  static long address(long segment) {
    return segment & ADDRESS_MASK;
  }

  private static int homes(long segment) {
    return (int) (segment >>> ADDRESS_BITS) & ((1 << HOMES_BITS) - 1);
  }

  static int bytes(long segment) {
    return Memory.getInt(address(segment) + BYTES);
  }

  private static int roundUp(int words) {
    return (int) (SizeClasses.roundUp((long) words * SLOT_BYTES) / SLOT_BYTES);
  }
}
