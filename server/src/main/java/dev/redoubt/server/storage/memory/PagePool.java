package dev.redoubt.server.storage.memory;

import dev.redoubt.bytes.Libc;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;

/** Pages aligned to their size. The memory of returned pages goes back to the system in steps. */
final class PagePool {
  private static final long REGION_BYTES = 64 * 1024 * 1024;

  /** Empty pages keep this much memory, so that churn costs no system calls. */
  private static final int WARM_BYTES = 4 * 1024 * 1024;

  /** The last few hundred blocks of a large collection may each empty a page. */
  private static final int PAGES_PER_STEP = 8;

  /** During a load, another thread takes the page faults of the next stretch of this size. */
  private static final long STRETCH_BYTES = 4 * 1024 * 1024;

  final int pageBytes;

  private final Deque<Long> warm = new ArrayDeque<>();
  private final Deque<Long> cold = new ArrayDeque<>();
  private long nextUnused;
  private long regionEnd;
  private long heldBytes;
  private boolean loading;
  private CompletableFuture<?> populating = CompletableFuture.completedFuture(null);

  PagePool(int pageBytes) {
    this.pageBytes = pageBytes;
  }

  /** A page of which only the first {@code usableBytes} will be written. */
  long take(int usableBytes) {
    if (!warm.isEmpty()) {
      long page = warm.pop();
      Libc.discard(page + usableBytes, pageBytes - usableBytes);
      return page;
    }
    long page = cold.isEmpty() ? takeUnused() : cold.pop();
    heldBytes += pageBytes;
    return page;
  }

  private long takeUnused() {
    if (nextUnused == regionEnd) {
      // The surplus pays for alignment, and for loads that run past the last block.
      long region = Libc.map(REGION_BYTES + 2L * pageBytes);
      nextUnused = (region + pageBytes - 1) & -pageBytes;
      regionEnd = nextUnused + REGION_BYTES;
    }
    if (loading && (regionEnd - nextUnused) % STRETCH_BYTES == 0 && populating.isDone()) {
      long from = nextUnused + pageBytes;
      long bytes = Math.min(2 * STRETCH_BYTES, regionEnd - from);
      populating = CompletableFuture.runAsync(() -> Libc.populate(from, bytes));
    }
    nextUnused += pageBytes;
    return nextUnused - pageBytes;
  }

  void setLoading(boolean isLoading) {
    if (loading && !isLoading) {
      populating.join();
      Libc.discard(nextUnused, regionEnd - nextUnused);
    }
    loading = isLoading;
  }

  void give(long page) {
    warm.push(page);
  }

  /** Says whether there were more empty pages than are worth keeping. */
  boolean coolSome() {
    int cooled = 0;
    for (; cooled < PAGES_PER_STEP && (long) warm.size() * pageBytes > WARM_BYTES; cooled++) {
      discard(warm.removeLast());
    }
    return cooled > 0;
  }

  long heldBytes() {
    return heldBytes;
  }

  void purge() {
    while (!warm.isEmpty()) {
      discard(warm.pop());
    }
  }

  private void discard(long page) {
    Libc.discard(page, pageBytes);
    cold.push(page);
    heldBytes -= pageBytes;
  }
}
