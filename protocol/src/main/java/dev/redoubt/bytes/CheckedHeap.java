package dev.redoubt.bytes;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of {@code malloc} under {@code -Dredoubt.checkMemory=true}, and checks each load
 * and store of {@link Memory} against the blocks that are alive. Otherwise {@link #ON} is a
 * constant that makes the compiler drop the checks.
 *
 * <pre>
 * | margin | block | gap | block | gap | ... | margin |
 * </pre>
 *
 * <p>Blocks are placed round a ring, so a freed one stays invalid for a long time. Addresses beyond
 * the margins belong to Netty, an arena or a mapped file, and pass unless they are near zero.
 */
@SuppressWarnings("StaticAssignmentOfThrowable") // The stack of a fault is what is wanted.
public final class CheckedHeap {
  public static final boolean ON = Boolean.getBoolean("redoubt.checkMemory");

  private static final long RING_BYTES = 256L << 20;
  private static final long MARGIN_BYTES = 512L << 20;
  private static final long GAP_BYTES = 256;
  private static final long LOWEST_ADDRESS = 1 << 16;
  private static final int GARBAGE = 0xD7;

  private static final long RING = ON ? Libc.map(RING_BYTES + 2 * MARGIN_BYTES) + MARGIN_BYTES : 0;

  /** From where each begins to where it ends. */
  private static final NavigableMap<Long, Long> BLOCKS = new TreeMap<>();

  private static long next = RING;

  // The block that was touched last.
  private static long recentStart;
  private static long recentEnd;

  private static @Nullable AssertionError firstFault;

  private CheckedHeap() {}

  public static synchronized int liveBlocks() {
    return BLOCKS.size();
  }

  public static synchronized long sizeOf(long block) {
    Long end = BLOCKS.get(block);
    if (end == null) {
      throw fault("No block begins at " + block);
    }
    return end - block;
  }

  /** Throws the first fault since the last call, in case somebody caught it. */
  public static synchronized void rethrowFault() {
    AssertionError fault = firstFault;
    firstFault = null;
    if (fault != null) {
      throw fault;
    }
  }

  /** The block always moves. */
  static synchronized long realloc(long old, long bytes) {
    long block = place(bytes);
    BLOCKS.put(block, block + bytes);
    Memory.fill(block, bytes, GARBAGE);
    if (old != 0) {
      Memory.copy(old, block, Math.min(bytes, sizeOf(old)));
      free(old);
    }
    return block;
  }

  static synchronized void free(long block) {
    if (block != 0) {
      sizeOf(block);
      BLOCKS.remove(block);
      recentEnd = recentStart;
    }
  }

  static synchronized void check(long address, long bytes) {
    if (bytes < 0 || (bytes > 0 && address < LOWEST_ADDRESS)) {
      throw fault("Touched " + bytes + " bytes at " + address);
    }
    boolean isForeign =
        address < RING - MARGIN_BYTES || address >= RING + RING_BYTES + MARGIN_BYTES;
    if (bytes == 0 || isForeign || (address >= recentStart && bytes <= recentEnd - address)) {
      return;
    }
    Map.Entry<Long, Long> block = BLOCKS.floorEntry(address);
    if (block == null) {
      throw fault("Touched " + bytes + " bytes before the first block");
    }
    recentStart = block.getKey();
    recentEnd = block.getValue();
    if (bytes > recentEnd - address) {
      throw fault(
          "Touched %d bytes at offset %d of a block of %d, or else a freed one"
              .formatted(bytes, address - recentStart, recentEnd - recentStart));
    }
  }

  private static long place(long bytes) {
    for (int laps = 0; laps < 2 && bytes >= 0 && bytes < RING_BYTES; ) {
      Map.Entry<Long, Long> obstacle = BLOCKS.floorEntry(next + bytes + GAP_BYTES);
      if (next + bytes > RING + RING_BYTES) {
        next = RING;
        laps++;
      } else if (obstacle != null && obstacle.getValue() + GAP_BYTES > next) {
        next = obstacle.getValue() + GAP_BYTES;
      } else {
        next += bytes + GAP_BYTES;
        return next - bytes - GAP_BYTES;
      }
    }
    throw fault("There is no room for " + bytes + " bytes beside " + BLOCKS.size() + " blocks");
  }

  private static AssertionError fault(String message) {
    AssertionError fault = new AssertionError(message);
    firstFault = firstFault == null ? fault : firstFault;
    return fault;
  }
}
