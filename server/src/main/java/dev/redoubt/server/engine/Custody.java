package dev.redoubt.server.engine;

import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The engine's lock. A long command may {@link #lend} it while keeping the engine reserved: clients
 * can then be told that the node is busy, but whoever would touch the data goes on waiting.
 */
final class Custody {
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition unreserved = lock.newCondition();
  private @Nullable Thread reservedBy;
  private volatile boolean stopping;

  /** Says whether the thread did not hold the lock already. */
  @SuppressWarnings("LockNotBeforeTry") // Callers pair it with letGo.
  boolean take(boolean evenIfReserved) {
    lock.lock();
    while (reservedBy != null && !evenIfReserved && !stopping && !isReservedByThisThread()) {
      unreserved.awaitUninterruptibly();
    }
    return isOutermost();
  }

  boolean isOutermost() {
    return lock.getHoldCount() == 1;
  }

  void letGo() {
    lock.unlock();
  }

  boolean isReserved() {
    return reservedBy != null;
  }

  /** Lets go for the length of {@code meanwhile}. The engine stays reserved afterwards too. */
  @SuppressWarnings("LockNotBeforeTry")
  void lend(Runnable meanwhile) {
    reservedBy = Thread.currentThread();
    int holds = lock.getHoldCount();
    for (int i = 0; i < holds; i++) {
      lock.unlock();
    }
    try {
      meanwhile.run();
    } finally {
      for (int i = 0; i < holds; i++) {
        lock.lock();
      }
    }
  }

  void endReservation() {
    reservedBy = null;
    unreserved.signalAll();
  }

  /** A command that never ends must not keep the node from stopping. */
  void stop() {
    stopping = true;
    lock.lock();
    try {
      unreserved.signalAll();
    } finally {
      lock.unlock();
    }
  }

  boolean isStopping() {
    return stopping;
  }

  private boolean isReservedByThisThread() {
    return Thread.currentThread().equals(reservedBy);
  }
}
