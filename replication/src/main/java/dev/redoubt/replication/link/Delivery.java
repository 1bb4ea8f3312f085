package dev.redoubt.replication.link;

import dev.redoubt.replication.log.Position;
import io.netty.buffer.ByteBuf;

/** Something from the primary, for the engine to act on in the order of arrival. */
public sealed interface Delivery {
  /** Whoever takes a delivery calls this when done with it. */
  default void release() {}

  /** Bytes, cut anywhere. */
  sealed interface Bytes extends Delivery {
    ByteBuf bytes();

    @Override
    default void release() {
      bytes().release();
    }
  }

  /** The data is to be replaced. */
  record SnapshotBegan() implements Delivery {}

  record SnapshotBytes(ByteBuf bytes) implements Bytes {}

  /** The link broke, and no more of the snapshot will come. */
  record SnapshotBroke() implements Delivery {}

  /** Nothing is acknowledged until {@code onLoaded} has been run. */
  record SnapshotEnded(Position position, Runnable onLoaded) implements Delivery {}

  /** The stream goes on from its last byte, perhaps as part of another history. */
  record Resumed(String historyId) implements Delivery {}

  record Writes(ByteBuf bytes) implements Bytes {}
}
