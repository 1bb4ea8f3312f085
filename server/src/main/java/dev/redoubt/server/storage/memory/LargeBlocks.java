package dev.redoubt.server.storage.memory;

import dev.redoubt.bytes.Libc;
import dev.redoubt.server.storage.memory.FreeRuns.Run;

/**
 * Blocks of whole system pages, cut from regions that are reserved for good. A freed block is warm
 * while it keeps its memory, and cold once it has only its addresses. The C library would hand
 * those to passing buffers, which would take the memory again, uncounted.
 *
 * <p>Only huge blocks come from the library, because it can move them without a copy.
 */
final class LargeBlocks {
  private static final int MAX_CUT_BYTES = 16 * 1024 * 1024;
  private static final long REGION_BYTES = 8L * MAX_CUT_BYTES;
  private static final int LOADABLE_BYTES = 64;

  /** Freed blocks keep this much memory, so that churn costs few page faults. */
  private static final int WARM_BYTES = MAX_CUT_BYTES;

  private final FreeRuns warm = new FreeRuns();
  private final FreeRuns cold = new FreeRuns();
  private long liveBytes;

  /**
   * Fresh pages for its first {@code bytes} come in one call, which is cheaper than a fault each.
   */
  long allocate(long size, long bytes) {
    long address = isHuge(size) ? Libc.realloc(0, size + LOADABLE_BYTES) : warm.take(size);
    if (address == 0) {
      address = takeCold(size);
      Libc.populate(address, bytes);
    }
    liveBytes += size;
    return address;
  }

  /** Returns where the block lies now, or 0 if it is left as it was because that takes a copy. */
  long resize(long address, long oldSize, long newSize) {
    long growth = newSize - oldSize;
    if (isHuge(oldSize) != isHuge(newSize)) {
      return 0;
    }
    long resized = address;
    if (isHuge(newSize)) {
      resized = Libc.realloc(address, newSize + LOADABLE_BYTES);
    } else if (growth < 0) {
      keepWarm(address + newSize, -growth);
    } else if (!takeAt(address + oldSize, growth)) {
      return 0;
    }
    liveBytes += growth;
    return resized;
  }

  void free(long address, long size) {
    liveBytes -= size;
    if (isHuge(size)) {
      Libc.discard(address, size);
      Libc.free(address);
    } else {
      keepWarm(address, size);
    }
  }

  long heldBytes() {
    return liveBytes + warm.bytes();
  }

  void purge() {
    coolDownTo(0);
  }

  private static boolean isHuge(long size) {
    return size > MAX_CUT_BYTES;
  }

  private long takeCold(long size) {
    long address = cold.take(size);
    if (address == 0) {
      address = Libc.map(REGION_BYTES + LOADABLE_BYTES);
      cold.add(address + size, REGION_BYTES - size);
    }
    return address;
  }

  private boolean takeAt(long address, long size) {
    if (cold.takeAt(address, size)) {
      Libc.populate(address, size);
      return true;
    }
    return warm.takeAt(address, size);
  }

  private void keepWarm(long address, long size) {
    warm.add(address, size);
    coolDownTo(WARM_BYTES);
  }

  private void coolDownTo(long bytes) {
    while (warm.bytes() > bytes) {
      Run run = warm.takeLeastUseful(warm.bytes() - bytes);
      Libc.discard(run.start(), run.size());
      cold.add(run.start(), run.size());
    }
  }
}
