package dev.redoubt.server.storage;

import java.util.BitSet;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/** The ways to pick different {@link Rows} at random. */
final class Sampling {
  private Sampling() {}

  /** Draws rows and passes over repeats, so {@code count} must be well below their number. */
  static void draw(Rows rows, long count, RandomGenerator random, LongConsumer visitor) {
    long[] seen = new long[Math.toIntExact(2 * count)];
    for (long left = count; left > 0; ) {
      long row = rows.random(random);
      int slot = (int) Math.unsignedMultiplyHigh(row * 0x9E3779B97F4A7C15L, seen.length);
      while (seen[slot] != 0 && seen[slot] != row) {
        slot = slot == 0 ? seen.length - 1 : slot - 1;
      }
      if (seen[slot] == 0) {
        seen[slot] = row;
        left--;
        visitor.accept(row);
      }
    }
  }

  /** Walks all the rows, and visits up to {@code count} of them in their order. */
  static void sift(Rows rows, long count, RandomGenerator random, LongConsumer visitor) {
    long size = rows.size();
    if (count >= size) {
      rows.forEach(visitor);
      return;
    }
    BitSet picks = indexes((int) count, Math.toIntExact(size), random);
    rows.forEach(
        new LongConsumer() {
          private int index;

          @Override
          public void accept(long row) {
            if (picks.get(index++)) {
              visitor.accept(row);
            }
          }
        });
  }

  /** Floyd's algorithm, which takes one random number for each pick. */
  static BitSet indexes(int count, int size, RandomGenerator random) {
    BitSet picks = new BitSet(size);
    for (int last = size - count; last < size; last++) {
      int index = random.nextInt(last + 1);
      picks.set(picks.get(index) ? last : index);
    }
    return picks;
  }
}
