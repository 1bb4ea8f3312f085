package dev.redoubt.server.storage.memory;

import dev.redoubt.bytes.Libc;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * Blocks from the C library, in sizes that {@link SizeClasses} gives. The library would keep the
 * memory of a freed block, uncounted and of no use to the pages, so it is taken from it first.
 */
final class LargeBlocks {
  private static final int LOADABLE_BYTES = 64;

  /** Freed blocks keep this much memory, so that churn costs few page faults. */
  private static final int WARM_BYTES = 8 * 1024 * 1024;

  private record Block(long address, long size) {}

  private final List<Deque<Block>> warmByClass =
      Stream.<Deque<Block>>generate(ArrayDeque::new)
          .limit(SizeClasses.index(WARM_BYTES) + 1)
          .toList();

  private int nextToCool;
  private long warmBytes;
  private long heldBytes;

  long allocate(long size) {
    Block warm = size > WARM_BYTES ? null : warmByClass.get(SizeClasses.index(size)).poll();
    if (warm == null) {
      return resize(0, 0, size);
    }
    warmBytes -= size;
    return warm.address;
  }

  long resize(long address, long oldSize, long newSize) {
    long moved = Libc.realloc(address, newSize + LOADABLE_BYTES);
    heldBytes += newSize - oldSize;
    return moved;
  }

  void free(long address, long size) {
    if (size > WARM_BYTES) {
      release(address, size);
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
        release(block.address, block.size);
      }
    }
  }

  private void release(long address, long size) {
    Libc.discard(address, size);
    Libc.free(address);
    heldBytes -= size;
  }
}
