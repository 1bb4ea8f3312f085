package dev.redoubt.server.storage.table;

import static dev.redoubt.server.storage.table.Segment.MAX_RECORDS;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Allocator;
import dev.redoubt.server.storage.memory.Blob;

/** Replaces one segment of a table with a larger or smaller one, two halves, or a merged pair. */
final class Resizer {
  /** Well below a split's worth, so that a table at the boundary does not go to and fro. */
  private static final int MAX_MERGED_RECORDS = MAX_RECORDS / 3;

  /** Leaves a margin for the segments that get more than their share. */
  static final int MAX_RESERVED_RECORDS = MAX_RECORDS * 9 / 10;

  private static final int TOP_TAG_BIT = 1 << (Segment.TAG_BITS - 1);

  private final Allocator allocator;
  private final long[] slots = new long[2 * MAX_RECORDS];
  private final Slice key = new Slice();

  /** Keeps loads whose only purpose is to fill the cache from being optimised away. */
  long sink;

  Resizer(Allocator allocator) {
    this.allocator = allocator;
  }

  long emptySegment() {
    return build(0, 0, 0);
  }

  /** Makes more room in the segment that serves {@code hash}. */
  void grow(long table, long hash) {
    long segment = Directory.segmentFor(table, hash);
    int depth = Segment.depth(segment);
    int count = Segment.read(segment, slots, 0);
    if (count < MAX_RECORDS) {
      Directory.put(table, hash, build(depth, 0, count));
    } else {
      split(table, Directory.firstHash(hash, depth), depth + 1, count);
    }
    Segment.free(allocator, segment);
  }

  void reserve(long table, long records) {
    int depth = Long.SIZE - Long.numberOfLeadingZeros(records / MAX_RESERVED_RECORDS);
    long hash = 0;
    do {
      long segment = Directory.segmentFor(table, hash);
      while (Segment.depth(segment) < depth) {
        split(table, hash, Segment.depth(segment) + 1, Segment.read(segment, slots, 0));
        Segment.free(allocator, segment);
        segment = Directory.segmentFor(table, hash);
      }
      int count = Segment.read(segment, slots, 0);
      int expected = Math.max(count, (int) (records >> Segment.depth(segment)));
      Directory.put(
          table, hash, Segment.build(allocator, Segment.depth(segment), slots, 0, count, expected));
      Segment.free(allocator, segment);
      hash = Directory.hashAfter(hash, segment);
    } while (hash != 0);
  }

  private void split(long table, long firstHash, int depth, int count) {
    int middle = 0;
    for (int i = 0; i < count; i++) {
      middle += Segment.tagOf(slots[i]) < TOP_TAG_BIT ? 1 : 0;
      sink += Memory.getByte(Segment.recordOf(slots[i]));
    }
    retag(table, 0, middle, depth);
    retag(table, middle, count, depth);
    Directory.beforeSplit(allocator, table, depth);
    Directory.put(table, firstHash, build(depth, 0, middle));
    Directory.put(table, firstHash | lastSharedBit(depth), build(depth, middle, count));
  }

  /** Each tag gains a last bit, which only its key's hash knows. That hardly disturbs the order. */
  private void retag(long table, int from, int to, int depth) {
    for (int i = from; i < to; i++) {
      long record = Segment.recordOf(slots[i]);
      int tag = Segment.tagFor(Directory.salted(table, Blob.read(record, key).hash()), depth);
      int place = i;
      for (; place > from && Segment.tagOf(slots[place - 1]) > tag; place--) {
        slots[place] = slots[place - 1];
      }
      slots[place] = Segment.slot(tag, record);
    }
  }

  /** Gives up room in the segment that serves {@code hash}. */
  void shrink(long table, long hash) {
    while (canMerge(table, hash)) {
      merge(table, hash);
    }
    long segment = Directory.segmentFor(table, hash);
    Directory.put(table, hash, build(Segment.depth(segment), 0, Segment.read(segment, slots, 0)));
    Segment.free(allocator, segment);
  }

  private static boolean canMerge(long table, long hash) {
    long segment = Directory.segmentFor(table, hash);
    int depth = Segment.depth(segment);
    long sibling = Directory.segmentFor(table, hash ^ lastSharedBit(depth));
    return depth > 0
        && Segment.depth(sibling) == depth
        && Segment.count(segment) + Segment.count(sibling) <= MAX_MERGED_RECORDS;
  }

  private void merge(long table, long hash) {
    int depth = Segment.depth(Directory.segmentFor(table, hash));
    long low = Directory.segmentFor(table, hash & ~lastSharedBit(depth));
    long high = Directory.segmentFor(table, hash | lastSharedBit(depth));
    int middle = Segment.read(low, slots, 0);
    int count = Segment.read(high, slots, middle);
    for (int i = 0; i < count; i++) {
      int tag = (i < middle ? 0 : TOP_TAG_BIT) | Segment.tagOf(slots[i]) >>> 1;
      slots[i] = Segment.slot(tag, Segment.recordOf(slots[i]));
    }
    Directory.put(table, hash, build(depth - 1, 0, count));
    Directory.afterMerge(allocator, table, depth);
    Segment.free(allocator, low);
    Segment.free(allocator, high);
  }

  private long build(int depth, int from, int to) {
    return Segment.build(allocator, depth, slots, from, to, to - from);
  }

  private static long lastSharedBit(int depth) {
    return 1L << (Long.SIZE - depth);
  }
}
