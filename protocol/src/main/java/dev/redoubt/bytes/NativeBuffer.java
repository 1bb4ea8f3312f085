package dev.redoubt.bytes;

import java.nio.BufferOverflowException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run of native bytes that grows at its end. Growing may move it, which invalidates its views. It
 * holds no memory until first written, and its owner must {@link #release} it.
 */
public final class NativeBuffer {
  private static final int MIN_CAPACITY_BYTES = 256;

  private final SpareBlocks spares;
  private long start;
  private long size;
  private long capacity;
  private long limitBytes = Long.MAX_VALUE;

  /** Set while the block is somebody else's: what gives back each of its parts. */
  private @Nullable List<Runnable> borrowed;

  public NativeBuffer() {
    this(SpareBlocks.NONE);
  }

  /** It may grow into a spare block, however large, and leaves its own to {@code spares}. */
  public NativeBuffer(SpareBlocks spares) {
    this.spares = spares;
  }

  /** From now on, growing past {@code bytes} throws {@link BufferOverflowException}. */
  public void limitGrowth(long bytes) {
    limitBytes = bytes;
  }

  /** How many more bytes its limit allows. */
  public long allowedBytes() {
    return limitBytes - size;
  }

  public long address() {
    return start;
  }

  public long size() {
    return size;
  }

  public long capacity() {
    return capacity;
  }

  /** Makes room for {@code bytes} more and returns where they go. {@link #advance} keeps them. */
  public long reserve(long bytes) {
    if (size + bytes > capacity) {
      grow(size + bytes);
    }
    return start + size;
  }

  public void advance(long bytes) {
    size += bytes;
  }

  private void grow(long needed) {
    if (needed > limitBytes) {
      throw new BufferOverflowException();
    }
    long larger = Math.max(Math.max(needed, MIN_CAPACITY_BYTES), capacity + capacity / 2);
    if (isBorrowing()) {
      move(larger, Long.MAX_VALUE);
    } else if (!moveToSpare(larger, Long.MAX_VALUE)) {
      start = Libc.realloc(start, larger);
      capacity = larger;
    }
  }

  /** Moves to another block, whose size is within these bounds and holds the content. */
  public void move(long leastBytes, long mostBytes) {
    if (!moveToSpare(leastBytes, mostBytes)) {
      moveTo(Libc.realloc(0, leastBytes), leastBytes);
    }
  }

  private boolean moveToSpare(long leastBytes, long mostBytes) {
    SpareBlocks.Block spare =
        leastBytes > SpareBlocks.SMALL_BYTES ? spares.take(leastBytes, mostBytes) : null;
    if (spare != null) {
      moveTo(spare.address(), spare.bytes());
    }
    return spare != null;
  }

  private void moveTo(long block, long bytes) {
    Memory.copy(start, block, size);
    replaceBlock(block, bytes);
  }

  private void replaceBlock(long block, long bytes) {
    if (borrowed == null) {
      spares.keepOrFree(start, capacity);
    } else {
      borrowed.forEach(Runnable::run);
      borrowed = null;
    }
    start = block;
    capacity = bytes;
  }

  /** Whether it is empty, or has borrowed the bytes just before {@code address}. */
  public boolean canBorrow(long address) {
    return size == 0 || (isBorrowing() && address == start + size);
  }

  /**
   * Appends bytes that it {@link #canBorrow} without copying them. It may write to them, until it
   * runs {@code giveBack} on growing, moving or being reset.
   */
  public void borrow(long address, long length, Runnable giveBack) {
    if (size == 0 || borrowed == null) {
      replaceBlock(address, 0);
      borrowed = new ArrayList<>();
    }
    borrowed.add(giveBack);
    size += length;
    capacity = size;
  }

  public boolean isBorrowing() {
    return borrowed != null;
  }

  /** A buffer with the same content and the same spare blocks. */
  public NativeBuffer duplicate() {
    var copy = new NativeBuffer(spares);
    copy.append(start, size);
    return copy;
  }

  public void append(long address, long length) {
    Memory.copy(address, reserve(length), length);
    size += length;
  }

  public void append(Slice bytes) {
    append(bytes.address(), bytes.length());
  }

  public void append(byte[] bytes) {
    Memory.copy(bytes, 0, reserve(bytes.length), bytes.length);
    size += bytes.length;
  }

  /** Keeps only the first {@code newSize} bytes. */
  public void truncate(long newSize) {
    size = newSize;
  }

  public void dropFirst(long bytes) {
    size -= bytes;
    if (bytes > 0 && size > 0) {
      Memory.copy(start + bytes, start, size);
    }
  }

  /** Empties the buffer, and frees its memory if it has grown past {@code keptBytes}. */
  public void reset(long keptBytes) {
    size = 0;
    if (capacity > keptBytes || isBorrowing()) {
      replaceBlock(0, 0);
    }
  }

  /** Frees the memory. The buffer may be written again. */
  public void release() {
    reset(0);
  }

  /** Points {@code view} at the whole content. */
  public Slice view(Slice view) {
    return view.set(start, Math.toIntExact(size));
  }
}
