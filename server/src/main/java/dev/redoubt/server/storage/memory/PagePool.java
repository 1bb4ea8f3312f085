package dev.redoubt.server.storage.memory;

import dev.redoubt.bytes.Libc;
import java.util.ArrayDeque;
import java.util.Deque;

/** Pages aligned to their size. The memory of a returned page goes back to the system. */
final class PagePool {
  static final int PAGE_BYTES = 128 * 1024;

  private static final long REGION_BYTES = 64 * 1024 * 1024;

  /** This many empty pages keep their memory, so that churn costs no system calls. */
  private static final int WARM_PAGES = 32;

  private final Deque<Long> warm = new ArrayDeque<>();
  private final Deque<Long> cold = new ArrayDeque<>();
  private long nextUnused;
  private long regionEnd;
  private long pages;

  long take() {
    if (!warm.isEmpty()) {
      return warm.pop();
    }
    if (!cold.isEmpty()) {
      return cold.pop();
    }
    if (nextUnused == regionEnd) {
      // The surplus pays for alignment, and for loads that run past the last block.
      long region = Libc.map(REGION_BYTES + 2 * PAGE_BYTES);
      nextUnused = (region + PAGE_BYTES - 1) & -PAGE_BYTES;
      regionEnd = nextUnused + REGION_BYTES;
    }
    pages++;
    nextUnused += PAGE_BYTES;
    return nextUnused - PAGE_BYTES;
  }

  void give(long page) {
    if (warm.size() < WARM_PAGES) {
      warm.push(page);
    } else {
      discard(page);
    }
  }

  long heldBytes() {
    return (pages - cold.size()) * PAGE_BYTES;
  }

  void purge() {
    while (!warm.isEmpty()) {
      discard(warm.pop());
    }
  }

  private void discard(long page) {
    Libc.discard(page, PAGE_BYTES);
    cold.push(page);
  }
}
