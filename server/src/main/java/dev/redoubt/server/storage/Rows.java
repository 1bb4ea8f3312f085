package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;

/**
 * One way to keep the uniquely named items of a collection in an entry. A row is an address, good
 * until the next write; visitors must not write.
 */
interface Rows {
  /** A sample of less than one row in this many is cheaper to draw than to sift out. */
  int SPARSE_SAMPLE = 32;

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
      LongStream.generate(() -> random(random)).distinct().limit(count).forEach(visitor);
      return;
    }
    forEach(
        new LongConsumer() {
          private long wanted = count;
          private long unseen = size();

          @Override
          public void accept(long row) {
            if (random.nextLong(unseen--) < wanted) {
              wanted--;
              visitor.accept(row);
            }
          }
        });
  }
}
