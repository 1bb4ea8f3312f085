package dev.redoubt.server.engine;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Sums the connected clients' footprints without visiting the idle ones. Input is counted as it
 * changes. The rest is weighed when the sum is asked for, but only of those that have been served
 * since the last time or still had replies to take, since sockets drain unseen.
 */
final class FootprintTotal {
  /** One client's part in the sum, apart from its input. */
  final class Share {
    private final Footprint footprint;
    private long bytes;
    private boolean isSettled = true;

    Share(Footprint footprint) {
      this.footprint = footprint;
    }

    void unsettle() {
      if (isSettled) {
        isSettled = false;
        unsettled.add(this);
      }
    }

    /** For good, whatever the client is given afterwards. */
    void withdraw() {
      isSettled = false;
      unsettled.remove(this);
      weighedBytes -= bytes;
    }

    private void weigh() {
      long outputBytes = footprint.outputBytes();
      isSettled = outputBytes == 0;
      weighedBytes -= bytes;
      bytes = outputBytes + footprint.keptBytes();
      weighedBytes += bytes;
    }
  }

  private final AtomicLong inputBytes = new AtomicLong();
  private final Set<Share> unsettled = new LinkedHashSet<>();
  private long weighedBytes;

  /** Without the engine. */
  void addInput(long bytes) {
    inputBytes.addAndGet(bytes);
  }

  long bytes() {
    for (Iterator<Share> shares = unsettled.iterator(); shares.hasNext(); ) {
      Share share = shares.next();
      share.weigh();
      if (share.isSettled) {
        shares.remove();
      }
    }
    return inputBytes.get() + weighedBytes;
  }
}
