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

  private final Queue<Delivery> deliveries = new ArrayDeque<>();
  private final Runnable onRoom;
  private long heldBytes;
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
    full |= heldBytes > FULL_BYTES;
    return true;
  }

  synchronized @Nullable Delivery poll() {
    Delivery delivery = deliveries.poll();
    if (delivery != null) {
      heldBytes -= weight(delivery);
    }
    if (full && heldBytes <= FULL_BYTES / 2) {
      full = false;
      onRoom.run();
    }
    return delivery;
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
