package dev.redoubt.server.engine;

import java.util.Arrays;

/** Counts durations to within about 3%: each doubling is cut into 32 equal buckets. */
public final class Histogram {
  private static final int STEP_BITS = 5;

  /** It grows to the longest duration, so a command that never ran costs nothing. */
  private long[] counts = {};

  private long total;

  Histogram() {}

  public long count() {
    return total;
  }

  /** {@code nanos} must be a power of two. */
  public long countBelow(long nanos) {
    int end = Math.min(counts.length, bucket(nanos));
    long below = 0;
    for (int bucket = 0; bucket < end; bucket++) {
      below += counts[bucket];
    }
    return below;
  }

  /** The longest duration of the bucket that holds this percentile. */
  public long nanosAt(double percentile) {
    long wanted = Math.max(1, (long) Math.ceil(percentile / 100 * total));
    int bucket = 0;
    for (long seen = 0; bucket < counts.length - 1 && (seen += counts[bucket]) < wanted; ) {
      bucket++;
    }
    int shift = Math.max(0, (bucket >> STEP_BITS) - 1);
    return ((bucket - (shift << STEP_BITS) + 1L) << shift) - 1;
  }

  void add(long nanos, int times) {
    int bucket = bucket(nanos);
    if (bucket >= counts.length) {
      counts = Arrays.copyOf(counts, bucket + 1);
    }
    counts[bucket] += times;
    total += times;
  }

  void clear() {
    counts = new long[0];
    total = 0;
  }

  private static int bucket(long nanos) {
    int shift = Math.max(0, Long.SIZE - 1 - Long.numberOfLeadingZeros(nanos) - STEP_BITS);
    return (shift << STEP_BITS) + (int) (nanos >> shift);
  }
}
