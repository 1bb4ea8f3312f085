package dev.redoubt.server.storage;

import dev.redoubt.bytes.Memory;
import dev.redoubt.server.storage.memory.Relocation;
import dev.redoubt.server.storage.memory.SizeClasses;

/**
 * A string in a block of its own, which stays put when its key is renamed or given a deadline, has
 * room to grow into, and can be lent.
 *
 * <pre>
 * header | address of the block (8) | its capacity (8) | length (4) |
 * </pre>
 */
final class LongString {
  private static final int BLOCK = 0;
  private static final int CAPACITY = BLOCK + Long.BYTES;
  private static final int LENGTH = CAPACITY + Long.BYTES;
  static final int HEADER_BYTES = LENGTH + Integer.BYTES;

  /** A string that outgrows its block gets half as much again, up to this. */
  private static final int MAX_SPARE_BYTES = 1024 * 1024;

  static final Structure STRUCTURE =
      new Structure() {
        @Override
        public boolean releaseSome(Heap heap, long header) {
          heap.loans().free(block(header), capacity(header));
          return true;
        }

        @Override
        public void duplicate(Heap heap, long header) {
          int length = length(header);
          setBlock(header, heap.allocator().duplicate(block(header), length), length);
        }

        @Override
        public boolean relocate(Heap heap, long header, Relocation relocation) {
          if (!heap.loans().isLent(block(header))) {
            relocation.moveAt(header + BLOCK, capacity(header));
          }
          return true;
        }

        @Override
        public long footprintBytes(long header, long samples) {
          return SizeClasses.roundUp(capacity(header));
        }

        @Override
        public boolean beginsWithTable() {
          return false;
        }
      };

  private LongString() {}

  /** Fills in a header for a block that the string fills. */
  static void create(long header, long block, int length) {
    setBlock(header, block, length);
    Memory.putInt(header + LENGTH, length);
  }

  static long block(long header) {
    return Memory.getLong(header + BLOCK);
  }

  static int length(long header) {
    return Memory.getInt(header + LENGTH);
  }

  /** Makes way for a whole new string. */
  static void renew(Heap heap, long header, int length) {
    reallocate(heap, header, length, 0);
    Memory.putInt(header + LENGTH, length);
  }

  /** Keeps the bytes that fit both lengths. */
  static void setLength(Heap heap, long header, int length) {
    if (length > capacity(header)) {
      long spare = Math.min(length / 2, MAX_SPARE_BYTES);
      reallocate(heap, header, length + spare, length(header));
    }
    Memory.putInt(header + LENGTH, length);
  }

  /** Comes before any of the present bytes is overwritten. */
  static void leaveLentBlock(Heap heap, long header) {
    if (heap.loans().isLent(block(header))) {
      reallocate(heap, header, capacity(header), length(header));
    }
  }

  private static void reallocate(Heap heap, long header, long capacity, int keptBytes) {
    long old = block(header);
    long block;
    if (heap.loans().isLent(old)) {
      block = heap.allocator().allocate(capacity);
      Memory.copy(old, block, keptBytes);
      heap.loans().free(old, capacity(header));
    } else {
      block = heap.allocator().resize(old, capacity(header), capacity, keptBytes);
    }
    setBlock(header, block, capacity);
  }

  private static long capacity(long header) {
    return Memory.getLong(header + CAPACITY);
  }

  private static void setBlock(long header, long block, long capacity) {
    Memory.putLong(header + BLOCK, block);
    Memory.putLong(header + CAPACITY, capacity);
  }
}
