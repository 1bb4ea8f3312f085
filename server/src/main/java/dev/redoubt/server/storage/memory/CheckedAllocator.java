package dev.redoubt.server.storage.memory;

import dev.redoubt.bytes.CheckedHeap;
import dev.redoubt.bytes.Libc;

/** Gives each block to {@link CheckedHeap} at its exact size, which a slab would hide from it. */
public final class CheckedAllocator implements Allocator {
  private long usedBytes;

  @Override
  public long allocate(long bytes) {
    long block = Libc.realloc(0, bytes);
    usedBytes += bytes;
    return block;
  }

  @Override
  public void free(long address, long bytes) {
    long size = CheckedHeap.sizeOf(address);
    if (size != bytes) {
      throw new AssertionError("Freed " + bytes + " bytes of a block that has " + size);
    }
    Libc.free(address);
    usedBytes -= bytes;
  }

  @Override
  public long usedBytes() {
    return usedBytes;
  }
}
