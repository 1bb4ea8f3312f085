package dev.redoubt.bytes;

/**
 * Items, each a number with a rank, that can be put in the order of their ranks. They lie in native
 * memory, which the owner must {@link #release}.
 *
 * <p>Sorting deals them into buckets by the leading bits in which their ranks differ. That has no
 * comparisons to mispredict, and is several times as fast as {@code Arrays.sort}.
 */
public final class Ranking {
  private static final int PAIR_BYTES = 2 * Long.BYTES;
  private static final int MAX_INSERTED = 24;
  private static final int MAX_BUCKET_BITS = 11;

  private final NativeBuffer pairs = new NativeBuffer();

  /** A rank that sorts as the number does, with both zeros alike. */
  public static long rankOf(double number) {
    long bits = Double.doubleToRawLongBits(number + 0.0);
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }

  /** Undoes {@link #rankOf}. */
  public static double numberOf(long rank) {
    return Double.longBitsToDouble(rank < 0 ? rank ^ Long.MAX_VALUE : rank);
  }

  public void add(long rank, long item) {
    put(pairs.reserve(PAIR_BYTES), rank, item);
    pairs.advance(PAIR_BYTES);
  }

  public int size() {
    return (int) (pairs.size() / PAIR_BYTES);
  }

  public long rank(int index) {
    return Memory.getLong(at(index));
  }

  public void setRank(int index, long rank) {
    Memory.putLong(at(index), rank);
  }

  public long item(int index) {
    return Memory.getLong(at(index) + Long.BYTES);
  }

  public void setItem(int index, long item) {
    Memory.putLong(at(index) + Long.BYTES, item);
  }

  /** The first index from {@code from} to {@code to} whose rank is not that of the first. */
  public int endOfTie(int from, int to) {
    int end = from + 1;
    while (end < to && rank(end) == rank(from)) {
      end++;
    }
    return end;
  }

  /** Sorts a range that excludes its end. Items that tie keep their order. */
  public void sort(int from, int to) {
    sort(from, to, to);
  }

  /** As sorting all, for the first {@code count} items and those that tie with them. */
  public void sortFirst(int count) {
    sort(0, size(), count);
  }

  private void sort(int from, int to, int wantedEnd) {
    if (to - from <= MAX_INSERTED) {
      sortByInsertion(from, to);
      return;
    }
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      least = Math.min(least, rank(i));
      greatest = Math.max(greatest, rank(i));
    }
    if (least == greatest) {
      return;
    }
    int start = from;
    for (int bucketEnd : deal(from, to, least, greatest)) {
      if (start >= wantedEnd) {
        return;
      }
      if (from + bucketEnd - start > 1) {
        sort(start, from + bucketEnd, wantedEnd);
      }
      start = from + bucketEnd;
    }
  }

  /** As {@link NativeBuffer#reset}. */
  public void reset(long keptBytes) {
    pairs.reset(keptBytes);
  }

  public void release() {
    pairs.release();
  }

  /** Returns where each bucket ends, counted from {@code from}. */
  private int[] deal(int from, int to, long least, long greatest) {
    int bucketBits = Math.min(bitLength(to - from), MAX_BUCKET_BITS);
    int shift = Math.max(0, bitLength(greatest - least) - bucketBits);
    int[] places = new int[(int) ((greatest - least) >>> shift) + 1];
    for (int i = from; i < to; i++) {
      places[(int) ((rank(i) - least) >>> shift)]++;
    }
    for (int bucket = 0, before = 0; bucket < places.length; bucket++) {
      before += places[bucket];
      places[bucket] = before - places[bucket];
    }
    long bytes = (long) (to - from) * PAIR_BYTES;
    long dealt = pairs.reserve(bytes);
    for (int i = from; i < to; i++) {
      long place = places[(int) ((rank(i) - least) >>> shift)]++;
      put(dealt + place * PAIR_BYTES, rank(i), item(i));
    }
    Memory.copy(dealt, at(from), bytes);
    return places;
  }

  private void sortByInsertion(int from, int to) {
    for (int next = from + 1; next < to; next++) {
      long rank = rank(next);
      long item = item(next);
      int place = next;
      for (; place > from && rank(place - 1) > rank; place--) {
        put(at(place), rank(place - 1), item(place - 1));
      }
      put(at(place), rank, item);
    }
  }

  private long at(int index) {
    return pairs.address() + (long) index * PAIR_BYTES;
  }

  private static void put(long pair, long rank, long item) {
    Memory.putLong(pair, rank);
    Memory.putLong(pair + Long.BYTES, item);
  }

  private static int bitLength(long unsigned) {
    return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
  }
}
