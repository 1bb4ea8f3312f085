package dev.redoubt.server.storage.memory;

import dev.redoubt.bytes.Memory;

/**
 * Hands out blocks of native memory, uninitialised and unaligned. A block has no header: its owner
 * knows its size and says it again when giving it back. The 64 bytes after a block can be loaded,
 * to warm the cache, though what they hold means nothing.
 */
public interface Allocator {
  long allocate(long bytes);

  void free(long address, long bytes);

  /** The bytes in live blocks, rounded up to their size classes. */
  long usedBytes();

  /** The same with the free room around them. */
  default long heldBytes() {
    return usedBytes();
  }

  /** Gives up the memory that is kept only to make later allocations quicker. */
  default void purge() {}

  /** Gives the system some of the memory that has been freed, and says whether there was any. */
  default boolean returnSome() {
    return false;
  }

  /** Says whether much is about to be allocated and little freed. */
  default void setLoading(boolean isLoading) {}

  /** Keeps the bytes that fit both sizes. The block may move. */
  default long resize(long address, long oldBytes, long newBytes) {
    return resize(address, oldBytes, newBytes, Math.min(oldBytes, newBytes));
  }

  /** The same, keeping only the first {@code keptBytes}. */
  default long resize(long address, long oldBytes, long newBytes, long keptBytes) {
    long moved = allocate(newBytes);
    Memory.copy(address, moved, keptBytes);
    free(address, oldBytes);
    return moved;
  }

  default long duplicate(long address, long bytes) {
    long copy = allocate(bytes);
    Memory.copy(address, copy, bytes);
    return copy;
  }
}
