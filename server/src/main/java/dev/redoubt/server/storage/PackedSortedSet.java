package dev.redoubt.server.storage;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.tree.Element;
import java.util.Arrays;

/**
 * A small sorted set, wholly inside its entry, or a missing one. Like Redis's listpack, it drops
 * the sign of a zero score.
 *
 * <pre>
 * | count (4) | element | element | ..      in order
 * </pre>
 */
final class PackedSortedSet implements SortedSetForm {
  private static final int HEADER_BYTES = Integer.BYTES;

  /** Whatever the settings allow, offsets must fit an int. */
  static final int MAX_BYTES = 1 << 30;

  private final Entry entry;

  /** Elements can only be read forwards, so the offsets of those passed are kept, by rank. */
  private int[] offsets = {HEADER_BYTES};

  private int lastKnownRank;

  /** The offset of the element that was inserted by the last write through this object, or 0. */
  private int newest;

  PackedSortedSet(Entry entry) {
    this.entry = entry;
  }

  @Override
  public long size() {
    return entry.exists() ? Memory.getInt(entry.value()) : 0;
  }

  @Override
  public long find(Slice member) {
    if (entry.rulesOut(member)) {
      return 0;
    }
    for (long at = first(), end = end(); at < end; at += Element.size(at)) {
      if (Blob.holds(at, member)) {
        return at;
      }
    }
    return 0;
  }

  @Override
  public int rank(Slice member) {
    int rank = 0;
    for (long at = first(), end = end(); at < end; at += Element.size(at), rank++) {
      if (Blob.holds(at, member)) {
        return rank;
      }
    }
    return -1;
  }

  @Override
  public int countBelow(double score, boolean orEqual) {
    int count = 0;
    for (long at = first(), end = end(); at < end; at += Element.size(at), count++) {
      double seen = Element.score(at);
      if (orEqual ? seen > score : seen >= score) {
        break;
      }
    }
    return count;
  }

  @Override
  public int countBelow(Slice member, boolean orEqual) {
    int count = 0;
    for (long at = first(), end = end();
        at < end && Element.isBelow(at, member, orEqual);
        at += Element.size(at)) {
      count++;
    }
    return count;
  }

  @Override
  public void rewind() {
    lastKnownRank = 0;
  }

  /** The rank after the last gives the end of the elements. */
  @Override
  public long elementAt(int rank) {
    if (rank >= offsets.length) {
      offsets = Arrays.copyOf(offsets, (int) size() + 1);
    }
    for (; lastKnownRank < rank; lastKnownRank++) {
      int offset = offsets[lastKnownRank];
      offsets[lastKnownRank + 1] = offset + Element.size(entry.value() + offset);
    }
    return entry.value() + offsets[rank];
  }

  @Override
  public void insert(Slice member, double score) {
    createIfMissing();
    insertAt(placeFor(member, score), member, score);
  }

  private long placeFor(Slice member, double score) {
    // A set that is filled from nothing often gets its elements in order.
    long previous = entry.value() + newest;
    boolean follows = entry.names != null && newest != 0 && precedes(previous, member, score);
    long at = follows ? previous + Element.size(previous) : first();
    for (long end = end(); at < end && precedes(at, member, score); ) {
      at += Element.size(at);
    }
    return at;
  }

  private static boolean precedes(long element, Slice member, double score) {
    double seen = Element.score(element);
    return seen < score || (seen == score && Element.isBelow(element, member, false));
  }

  @Override
  public void rescore(long element, Slice member, double score) {
    cut(element);
    insert(member, score);
  }

  @Override
  public void remove(long element) {
    if (size() == 1) {
      entry.deleteEmptied();
    } else {
      cut(element);
    }
  }

  private void cut(long element) {
    splice(element, Element.size(element), 0, -1);
  }

  @Override
  public void removeRange(int from, int to) {
    rewind();
    long start = elementAt(from);
    splice(start, (int) (elementAt(to) - start), 0, from - to);
  }

  /** As {@link #insert}, for an element that comes after all the others. */
  void append(Slice member, double score) {
    createIfMissing();
    insertAt(end(), member, score);
  }

  private void createIfMissing() {
    if (!entry.exists()) {
      Memory.putInt(entry.recode(Encoding.PACKED_ZSET, HEADER_BYTES), 0);
      newest = 0;
    }
  }

  private void insertAt(long at, Slice member, double score) {
    double unsigned = score + 0.0;
    long element = splice(at, 0, Element.size(member, unsigned), 1);
    Element.write(element, member, unsigned);
    newest = (int) (element - entry.value());
    entry.noteName(member);
  }

  private long splice(long at, int removedBytes, int insertedBytes, int addedElements) {
    long room = entry.splice((int) (at - entry.value()), removedBytes, insertedBytes);
    Memory.putInt(entry.value(), (int) size() + addedElements);
    newest = 0;
    return room;
  }

  private long first() {
    return entry.value() + HEADER_BYTES;
  }

  /** Before {@link #first} while the key is missing. */
  private long end() {
    return entry.value() + entry.valueLength();
  }
}
