package dev.redoubt.server.storage.memory;

import dev.redoubt.bytes.Libc;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * Blocks of whole system pages, in sizes that {@link SizeClasses} gives. A freed block gives its
 * memory back, and keeps its addresses for the next of its size. The C library would hand those to
 * passing buffers, which would take the memory again, uncounted.
 *
 * <p>Only huge blocks come from the library, because it can resize them without a copy.
 */
final class LargeBlocks {
  static final int MAX_SLOT_BYTES = 8 * 1024 * 1024;

  private static final long REGION_BYTES = 8L * MAX_SLOT_BYTES;
  private static final int LOADABLE_BYTES = 64;

  /** Freed blocks keep this much memory, so that churn costs few page faults. */
  private static final int WARM_BYTES = MAX_SLOT_BYTES;

  private record Block(long address, long size) {}

  private final List<Deque<Block>> warmByClass = stacks();
  private final List<Deque<Block>> coldByClass = stacks();
  private long nextUnused;
  private long regionEnd;
  private int nextToCool;
  private long warmBytes;
  private long heldBytes;

  /**
   * Fresh pages for its first {@code bytes} come in one call, which is cheaper than a fault each.
   */
  long allocate(long size, long bytes) {
    if (size > MAX_SLOT_BYTES) {
      return resize(0, 0, size);
    }
    Block warm = warmByClass.get(SizeClasses.index(size)).poll();
    if (warm != null) {
      warmBytes -= size;
      return warm.address;
    }
    Block cold = coldByClass.get(SizeClasses.index(size)).poll();
    long address = cold == null ? takeUnused(size) : cold.address;
    Libc.populate(address, bytes);
    heldBytes += size;
    return address;
  }

  /** Of a huge block, to a size that is huge too. */
  long resize(long address, long oldSize, long newSize) {
    long moved = Libc.realloc(address, newSize + LOADABLE_BYTES);
    heldBytes += newSize - oldSize;
    return moved;
  }

  void free(long address, long size) {
    if (size > MAX_SLOT_BYTES) {
      Libc.discard(address, size);
      Libc.free(address);
      heldBytes -= size;
      return;
    }
    coolDownTo(WARM_BYTES - size);
    warmByClass.get(SizeClasses.index(size)).push(new Block(address, size));
    warmBytes += size;
  }

  long heldBytes() {
    return heldBytes;
  }

  void purge() {
    coolDownTo(0);
  }

  /** The classes take turns, so one that has fallen out of use keeps nothing for long. */
  private void coolDownTo(long bytes) {
    while (warmBytes > bytes) {
      nextToCool = (nextToCool + 1) % warmByClass.size();
      Block block = warmByClass.get(nextToCool).pollLast();
      if (block != null) {
        warmBytes -= block.size;
        Libc.discard(block.address, block.size);
        coldByClass.get(nextToCool).push(block);
        heldBytes -= block.size;
      }
    }
  }

  private long takeUnused(long size) {
    if (regionEnd - nextUnused < size) {
      nextUnused = Libc.map(REGION_BYTES + LOADABLE_BYTES);
      regionEnd = nextUnused + REGION_BYTES;
    }
    nextUnused += size;
    return nextUnused - size;
  }

  private static List<Deque<Block>> stacks() {
    return Stream.<Deque<Block>>generate(ArrayDeque::new)
        .limit(SizeClasses.index(MAX_SLOT_BYTES) + 1)
        .toList();
  }
}
