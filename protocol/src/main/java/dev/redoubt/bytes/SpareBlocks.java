package dev.redoubt.bytes;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Large blocks that {@link NativeBuffer}s have done with, kept a moment for the next that grows.
 * Fresh memory costs a page fault for every 4 KB, which is several times the cost of filling it.
 * Any thread may use it.
 */
public final class SpareBlocks {
  record Block(long address, long bytes, long sinceNanos) {}

  /** The C library reuses blocks of up to this size well enough. */
  static final int SMALL_BYTES = 16 * 1024;

  /** Its limit stays 0. */
  static final SpareBlocks NONE = new SpareBlocks();

  private static final int MAX_BLOCKS = 256;
  private static final long MAX_BYTES = 64L << 20;
  private static final long KEPT_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Deque<Block> newestFirst = new ArrayDeque<>();
  private long limitBytes;
  private long heldBytes;

  /** Keeps at most {@code bytes} from now on, and returns its new limit, which may be lower. */
  public synchronized long limitTo(long bytes) {
    limitBytes = CheckedHeap.ON ? 0 : Math.min(bytes, MAX_BYTES);
    while (heldBytes > limitBytes) {
      freeOldest();
    }
    return limitBytes;
  }

  public synchronized long heldBytes() {
    return heldBytes;
  }

  /** Gives the system a block that nobody has wanted for a while. Says whether there was one. */
  public synchronized boolean freeIdleBlock() {
    Block oldest = newestFirst.peekLast();
    if (oldest == null || System.nanoTime() - oldest.sinceNanos < KEPT_NANOS) {
      return false;
    }
    Libc.discard(oldest.address, oldest.bytes);
    freeOldest();
    return true;
  }

  /** The newest of such a size, since it is the likeliest to be in the cache. */
  synchronized @Nullable Block take(long leastBytes, long mostBytes) {
    for (Iterator<Block> blocks = newestFirst.iterator(); blocks.hasNext(); ) {
      Block block = blocks.next();
      if (block.bytes >= leastBytes && block.bytes <= mostBytes) {
        blocks.remove();
        heldBytes -= block.bytes;
        return block;
      }
    }
    return null;
  }

  void keepOrFree(long address, long bytes) {
    if (bytes <= SMALL_BYTES || !keep(address, bytes)) {
      Libc.free(address);
    }
  }

  private synchronized boolean keep(long address, long bytes) {
    if (bytes > limitBytes) {
      return false;
    }
    while (heldBytes + bytes > limitBytes || newestFirst.size() == MAX_BLOCKS) {
      freeOldest();
    }
    newestFirst.addFirst(new Block(address, bytes, System.nanoTime()));
    heldBytes += bytes;
    return true;
  }

  private void freeOldest() {
    Block oldest = newestFirst.removeLast();
    heldBytes -= oldest.bytes;
    Libc.free(oldest.address);
  }
}
