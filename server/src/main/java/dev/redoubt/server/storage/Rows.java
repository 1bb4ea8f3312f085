package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/**
 * One way to keep the uniquely named items of a collection in an entry. A row is an address, good
 * until the next write; visitors must not write.
 */
interface Rows {
  /** A sample of less than one row in this many is cheaper to draw than to sift out. */
  int SPARSE_SAMPLE = 12;

  long size();

  /** The row with this name, or 0. */
  long find(Slice name);

  default Slice name(long row, Slice view) {
    return Blob.read(row, view);
  }

  /** Deletes the key with its last row. */
  void remove(long row);

  void forEach(LongConsumer visitor);

  /** As {@link Database#scan}. Rows that lie inside their entry are few, and all come at once. */
  default long scan(long cursor, long count, LongConsumer visitor) {
    forEach(visitor);
    return 0;
  }

  /** There must be a row. */
  long random(RandomGenerator random);

  /** Visits {@code count} random rows, each chosen afresh. Without a row, it must be 0. */
  default void draw(long count, RandomGenerator random, LongConsumer visitor) {
    for (long i = 0; i < count; i++) {
      visitor.accept(random(random));
    }
  }

  /** Visits {@code count} different random rows, or all if there are no more than that. */
  default void sample(long count, RandomGenerator random, LongConsumer visitor) {
    if (count < size() / SPARSE_SAMPLE) {
      Sampling.draw(this, count, random, visitor);
    } else {
      Sampling.sift(this, count, random, visitor);
    }
  }

  /** Visits {@code count} random rows, at least one and not all, and removes them. */
  default void take(long count, RandomGenerator random, LongConsumer visitor) {
    for (long i = 0; i < count; i++) {
      long row = random(random);
      visitor.accept(row);
      remove(row);
    }
  }
}
