package dev.redoubt.replication.link;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * What a link has received and the engine has yet to take. A link acknowledges only what its inbox
 * has accepted, so closing the inbox and then emptying it applies all that was ever acknowledged.
 */
final class Inbox {
  /** Past this the link stops reading, and the primary's backlog holds the rest. */
  private static final long FULL_BYTES = 8 * 1024 * 1024;

  /** What may pile up while the engine is held by one huge write or a long script. */
  private static final long WIDEST_BYTES = 256 * 1024 * 1024;

  private final Queue<Delivery> deliveries = new ArrayDeque<>();
  private final Runnable onRoom;
  private long heldBytes;
  private long limitBytes = FULL_BYTES;
  private boolean polledLately;
  private boolean full;
  private boolean closed;

  Inbox(Runnable onRoom) {
    this.onRoom = onRoom;
  }

  /** Returns false, having released the delivery, once the inbox is closed. */
  synchronized boolean offer(Delivery delivery) {
    if (closed) {
      delivery.release();
      return false;
    }
    deliveries.add(delivery);
    heldBytes += weight(delivery);
    full |= heldBytes > limitBytes;
    return true;
  }

  synchronized @Nullable Delivery poll() {
    Delivery delivery = deliveries.poll();
    if (delivery != null) {
      heldBytes -= weight(delivery);
    }
    polledLately = true;
    if (full && heldBytes <= limitBytes - FULL_BYTES / 2) {
      // A widened inbox takes in less than it has given out, until it has its usual size.
      makeRoom(Math.max(FULL_BYTES, heldBytes + FULL_BYTES / 4));
    } else if (heldBytes == 0) {
      limitBytes = FULL_BYTES;
    }
    return delivery;
  }

  /**
   * Makes room if nothing has been taken since the last call. Returns false if the engine has been
   * stalled for so long that no more can be made.
   */
  synchronized boolean widenIfStalled() {
    if (polledLately) {
      polledLately = false;
    } else if (heldBytes < WIDEST_BYTES) {
      makeRoom(heldBytes + FULL_BYTES);
    } else {
      return false;
    }
    return true;
  }

  private void makeRoom(long newLimitBytes) {
    limitBytes = newLimitBytes;
    full = false;
    onRoom.run();
  }

  synchronized boolean isFull() {
    return full;
  }

  synchronized void close() {
    closed = true;
  }

  synchronized boolean isClosed() {
    return closed;
  }

  private static int weight(Delivery delivery) {
    return delivery instanceof Delivery.Bytes carrier ? carrier.bytes().capacity() : 0;
  }
}
