package dev.redoubt.server.net;

import java.util.function.BooleanSupplier;

/**
 * Keeps a loop awake for a moment after it has replied, while that pays.
 *
 * <p>Being woken takes longer than a request does, and a client that sends one request straight
 * after another waits for it every time. So the loop polls for such a client. It does not for a
 * crowd, whose requests overlap anyway. Each vigil that is kept in vain doubles the number that are
 * left out, as when the client needs this very core to send its request.
 */
final class Vigil {
  private static final int MAX_PAUSE = 1023;

  private final long nanos;
  private boolean isWanted;

  /** How many the next miss leaves out. Each hit takes a share off. */
  private int pause;

  private int pauseLeft;

  Vigil(long nanos) {
    this.nanos = nanos;
  }

  /** A client is being served, so long after it last was. Half of that may have been our waking. */
  void noteReturnAfter(long intervalNanos) {
    isWanted |= intervalNanos < 2 * nanos;
  }

  /** Says whether {@code poll} found work. It may not be asked at all. */
  boolean keep(BooleanSupplier poll) {
    if (!isWanted) {
      return false;
    }
    isWanted = false;
    if (pauseLeft > 0) {
      pauseLeft--;
      return false;
    }
    long end = System.nanoTime() + nanos;
    do {
      if (poll.getAsBoolean()) {
        pause = pause * 3 / 4;
        return true;
      }
    } while (System.nanoTime() - end < 0);
    pauseLeft = pause;
    pause = Math.min(2 * pause + 1, MAX_PAUSE);
    return false;
  }
}
