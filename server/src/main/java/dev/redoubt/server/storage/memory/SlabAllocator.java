package dev.redoubt.server.storage.memory;

import static dev.redoubt.server.storage.memory.PagePool.PAGE_BYTES;

import dev.redoubt.bytes.Libc;
import dev.redoubt.bytes.Memory;

/**
 * Cuts small blocks from pages that each hold one size class, and leaves large ones to the C
 * library. A block costs nothing beyond its class's size, and its page is its address rounded down.
 *
 * <pre>
 * | next (8) | previous (8) | live (4) | first free (4) | unused from (4) | .. | block | block ..
 * </pre>
 *
 * <p>The pages of a class that have room are linked in a list. A free block holds the offset of its
 * page's next free one. Blocks past {@code unused from} were never written, so take no memory.
 */
public final class SlabAllocator implements Allocator {
  private static final int MAX_SLAB_BYTES = 8192;
  private static final int LOADABLE_BYTES = 64;

  private static final int NEXT = 0;
  private static final int PREVIOUS = NEXT + Long.BYTES;
  private static final int LIVE = PREVIOUS + Long.BYTES;
  private static final int FIRST_FREE = LIVE + Integer.BYTES;
  private static final int UNUSED_FROM = FIRST_FREE + Integer.BYTES;

  /** One cache line in, so that blocks whose size is a multiple of it are aligned. */
  private static final int FIRST_BLOCK = 64;

  private final PagePool pool = new PagePool();
  private final long[] pagesWithRoom = new long[SizeClasses.index(MAX_SLAB_BYTES) + 1];
  private long usedBytes;
  private long largeBytes;

  @Override
  public long allocate(long bytes) {
    long size = SizeClasses.roundUp(bytes);
    long block = size > MAX_SLAB_BYTES ? allocateLarge(size) : cut((int) size);
    usedBytes += size;
    return block;
  }

  private long allocateLarge(long size) {
    long block = Libc.realloc(0, size + LOADABLE_BYTES);
    largeBytes += size;
    return block;
  }

  private long cut(int size) {
    int sizeClass = SizeClasses.index(size);
    long page = pagesWithRoom[sizeClass];
    if (page == 0) {
      page = addPage(sizeClass);
    }
    int offset = Memory.getInt(page + FIRST_FREE);
    if (offset != 0) {
      Memory.putInt(page + FIRST_FREE, Memory.getInt(page + offset));
    } else {
      offset = Memory.getInt(page + UNUSED_FROM);
      Memory.putInt(page + UNUSED_FROM, offset + size);
    }
    int live = Memory.getInt(page + LIVE) + 1;
    Memory.putInt(page + LIVE, live);
    if (isFull(live, size)) {
      unlink(sizeClass, page);
    }
    return page + offset;
  }

  @Override
  public void free(long address, long bytes) {
    long size = SizeClasses.roundUp(bytes);
    usedBytes -= size;
    if (size > MAX_SLAB_BYTES) {
      Libc.free(address);
      largeBytes -= size;
    } else {
      putBack(address, (int) size);
    }
  }

  private void putBack(long block, int size) {
    long page = block & -PAGE_BYTES;
    int live = Memory.getInt(page + LIVE);
    Memory.putInt(page + LIVE, live - 1);
    Memory.putInt(block, Memory.getInt(page + FIRST_FREE));
    Memory.putInt(page + FIRST_FREE, (int) (block - page));
    if (isFull(live, size)) {
      link(SizeClasses.index(size), page);
    } else if (live == 1 && !isOnlyPageWithRoom(page)) {
      unlink(SizeClasses.index(size), page);
      pool.give(page);
    }
  }

  @Override
  public long resize(long address, long oldBytes, long newBytes) {
    long oldSize = SizeClasses.roundUp(oldBytes);
    long newSize = SizeClasses.roundUp(newBytes);
    if (oldSize == newSize) {
      return address;
    }
    if (Math.min(oldSize, newSize) <= MAX_SLAB_BYTES) {
      return Allocator.super.resize(address, oldBytes, newBytes);
    }
    long moved = Libc.realloc(address, newSize + LOADABLE_BYTES);
    usedBytes += newSize - oldSize;
    largeBytes += newSize - oldSize;
    return moved;
  }

  @Override
  public long usedBytes() {
    return usedBytes;
  }

  @Override
  public long heldBytes() {
    return pool.heldBytes() + largeBytes;
  }

  @Override
  public void purge() {
    pool.purge();
  }

  private static boolean isFull(int live, int size) {
    return FIRST_BLOCK + (live + 1) * size > PAGE_BYTES;
  }

  private static boolean isOnlyPageWithRoom(long page) {
    return Memory.getLong(page + NEXT) == 0 && Memory.getLong(page + PREVIOUS) == 0;
  }

  private long addPage(int sizeClass) {
    long page = pool.take();
    Memory.putInt(page + LIVE, 0);
    Memory.putInt(page + FIRST_FREE, 0);
    Memory.putInt(page + UNUSED_FROM, FIRST_BLOCK);
    link(sizeClass, page);
    return page;
  }

  private void link(int sizeClass, long page) {
    long next = pagesWithRoom[sizeClass];
    Memory.putLong(page + NEXT, next);
    Memory.putLong(page + PREVIOUS, 0);
    if (next != 0) {
      Memory.putLong(next + PREVIOUS, page);
    }
    pagesWithRoom[sizeClass] = page;
  }

  private void unlink(int sizeClass, long page) {
    long next = Memory.getLong(page + NEXT);
    long previous = Memory.getLong(page + PREVIOUS);
    if (next != 0) {
      Memory.putLong(next + PREVIOUS, previous);
    }
    if (previous != 0) {
      Memory.putLong(previous + NEXT, next);
    } else {
      pagesWithRoom[sizeClass] = next;
    }
  }
}
