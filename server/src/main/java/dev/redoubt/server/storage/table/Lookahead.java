package dev.redoubt.server.storage.table;

import dev.redoubt.bytes.Memory;

/**
 * Brings into the cache what a number of coming searches will read.
 *
 * <p>A search misses twice in a row, on its slot and on its record. Java has no prefetch
 * instruction, but a processor overlaps loads that do not depend on each other, so all the slots
 * are loaded in one tight loop and all the records in another.
 */
public final class Lookahead {
  /** Within what the allocator lets anyone load. */
  static final int LAST_USUAL_BYTE = 55;

  private final long[] addresses;
  private final long[] segments;
  private final int[] tags;
  private final boolean[] found;
  private int count;

  /** Keeps the loads from being optimised away. */
  long sink;

  public Lookahead(int capacity) {
    addresses = new long[capacity];
    segments = new long[capacity];
    tags = new int[capacity];
    found = new boolean[capacity];
  }

  public int size() {
    return count;
  }

  public boolean isFull() {
    return count == addresses.length;
  }

  /** Announces a search and returns its number, from 0. The caller checks {@link #isFull}. */
  public int add(long table, long keyHash) {
    long hash = Directory.salted(table, keyHash);
    long segment = Directory.segmentFor(table, hash);
    int tag = Segment.tagFor(hash, Segment.depth(segment));
    addresses[count] = Segment.home(segment, tag);
    segments[count] = segment;
    tags[count] = tag;
    return count++;
  }

  /** Loads what inserting these keys will read, in a round of its own. */
  public void loadForInserts(long table, long[] keyHashes, int keys) {
    for (int i = 0; i < keys; i++) {
      add(table, keyHashes[i]);
    }
    long sum = 0;
    for (int i = 0; i < keys; i++) {
      sum += Segment.count(segments[i]);
    }
    sink += sum + loadSlots();
    count = 0;
  }

  /** Loads for the announced searches, and starts a new round. */
  public void load() {
    long sum = loadSlots();
    for (int i = 0; i < count; i++) {
      long slot = Memory.getLong(Segment.seek(addresses[i], tags[i]));
      found[i] = Segment.tagOf(slot) == tags[i] && slot != Segment.EMPTY;
      // A missing key may be about to be inserted, which reads its segment's count.
      addresses[i] = found[i] ? Segment.recordOf(slot) : Segment.address(segments[i]);
    }
    for (int i = 0; i < count; i++) {
      long record = addresses[i];
      sum += Memory.warm(record) + Memory.warm(record + LAST_USUAL_BYTE);
    }
    sink = sum;
    count = 0;
  }

  private long loadSlots() {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += Memory.warm(addresses[i]) + Memory.warm(addresses[i] + 3 * Segment.SLOT_BYTES);
    }
    return sum;
  }

  /** The record that a search of the last round will very likely find, or 0. */
  public long likelyRecord(int search) {
    return found[search] ? addresses[search] : 0;
  }
}
