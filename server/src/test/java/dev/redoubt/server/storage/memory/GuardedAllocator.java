package dev.redoubt.server.storage.memory;

import dev.redoubt.bytes.Memory;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Catches misuse of memory. Blocks are fenced on both sides, start and end their lives as garbage,
 * must be freed with their own size, and move at every resizing.
 */
public final class GuardedAllocator implements Allocator {
  private static final long FENCE = 0x5AFE_C0DE_5AFE_C0DEL;
  private static final int GARBAGE = 0xD7;
  private static final Allocator SLABS = new SlabAllocator();

  private final Map<Long, Long> sizes = new HashMap<>();
  private long usedBytes;

  @Override
  public long allocate(long bytes) {
    long block = SLABS.allocate(bytes + 2 * Long.BYTES) + Long.BYTES;
    Memory.putLong(block - Long.BYTES, FENCE);
    Memory.fill(block, bytes, GARBAGE);
    Memory.putLong(block + bytes, FENCE);
    sizes.put(block, bytes);
    usedBytes += bytes;
    return block;
  }

  @Override
  public void free(long block, long bytes) {
    Long size = sizes.remove(block);
    if (size == null || size != bytes) {
      throw new AssertionError("Freed " + bytes + " bytes of a block that has " + size);
    }
    if (Memory.getLong(block - Long.BYTES) != FENCE || Memory.getLong(block + bytes) != FENCE) {
      throw new AssertionError("Wrote outside a block of " + bytes + " bytes");
    }
    Memory.fill(block, bytes, GARBAGE);
    SLABS.free(block - Long.BYTES, bytes + 2 * Long.BYTES);
    usedBytes -= bytes;
  }

  public Set<Long> blocks() {
    return Set.copyOf(sizes.keySet());
  }

  @Override
  public long usedBytes() {
    return usedBytes;
  }
}
