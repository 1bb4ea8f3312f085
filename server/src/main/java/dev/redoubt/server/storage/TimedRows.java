package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import java.util.function.LongConsumer;

/** One way to keep the fields of a hash with their deadlines. It knows nothing of the time. */
interface TimedRows {
  /** All the rows, expired or not, to be read only. */
  Rows rows();

  /**
   * Visits all the rows in such an order that to {@link #put} them in turn gives the present one.
   */
  default void forEachToRebuild(LongConsumer visitor) {
    rows().forEach(visitor);
  }

  Slice value(long row, Slice view);

  /** In Unix milliseconds, or {@link Entry#NEVER}. */
  long deadline(long row);

  /** The row that expires first. Some row must have a deadline. */
  long earliestRow();

  long countBefore(long time);

  /** {@code row} is the field's, or 0 if it is new. */
  void put(long row, Slice field, Slice value, long deadline);

  void setDeadline(long row, Slice field, long deadline);

  /** Deletes the key with its last row. */
  void remove(long row);
}
