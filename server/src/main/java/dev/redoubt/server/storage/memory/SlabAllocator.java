package dev.redoubt.server.storage.memory;

import java.util.List;

/**
 * Cuts blocks from pages that each hold one size class, and leaves large ones to {@link
 * LargeBlocks}. From that size on a block covers enough of the system's pages to give them back by
 * itself, so only smaller ones ever need to be moved.
 */
public final class SlabAllocator implements Allocator {
  static final int SMALL_PAGE_BYTES = 128 * 1024;
  private static final int MEDIUM_PAGE_BYTES = 512 * 1024;
  private static final int MAX_SMALL_BYTES = SMALL_PAGE_BYTES / 16;

  /** A larger block is never moved to empty a page. */
  static final int MAX_SLAB_BYTES = MEDIUM_PAGE_BYTES / 16;

  private final PagePool smallPages = new PagePool(SMALL_PAGE_BYTES);
  private final PagePool mediumPages = new PagePool(MEDIUM_PAGE_BYTES);
  private final LargeBlocks large = new LargeBlocks();
  private final Bin[] bins = new Bin[SizeClasses.index(MAX_SLAB_BYTES) + 1];
  private long usedBytes;

  public SlabAllocator() {
    int size = 0;
    for (int i = 0; i < bins.length; i++) {
      size = (int) SizeClasses.roundUp(size + 1L);
      bins[i] = new Bin(size <= MAX_SMALL_BYTES ? smallPages : mediumPages, size);
    }
  }

  @Override
  public long allocate(long bytes) {
    long size = SizeClasses.roundUp(bytes);
    long block = size > MAX_SLAB_BYTES ? large.allocate(size, bytes) : binFor(size).cut();
    usedBytes += size;
    return block;
  }

  @Override
  public void free(long address, long bytes) {
    long size = SizeClasses.roundUp(bytes);
    usedBytes -= size;
    if (size > MAX_SLAB_BYTES) {
      large.free(address, size);
    } else {
      binFor(size).putBack(address);
    }
  }

  @Override
  public long resize(long address, long oldBytes, long newBytes, long keptBytes) {
    long oldSize = SizeClasses.roundUp(oldBytes);
    long newSize = SizeClasses.roundUp(newBytes);
    if (oldSize == newSize) {
      return address;
    }
    long moved =
        Math.min(oldSize, newSize) > MAX_SLAB_BYTES ? large.resize(address, oldSize, newSize) : 0;
    if (moved == 0) {
      return Allocator.super.resize(address, oldBytes, newBytes, keptBytes);
    }
    usedBytes += newSize - oldSize;
    return moved;
  }

  @Override
  public long usedBytes() {
    return usedBytes;
  }

  @Override
  public long heldBytes() {
    return smallPages.heldBytes() + mediumPages.heldBytes() + large.heldBytes();
  }

  @Override
  public void purge() {
    smallPages.purge();
    mediumPages.purge();
    large.purge();
  }

  @Override
  public boolean returnSome() {
    return smallPages.coolSome() || mediumPages.coolSome();
  }

  @Override
  public void setLoading(boolean isLoading) {
    smallPages.setLoading(isLoading);
  }

  /** What an {@link Evacuation} could give back. */
  public long surplusBytes() {
    long bytes = 0;
    for (Bin bin : bins) {
      bytes += bin.surplusBytes();
    }
    return bytes;
  }

  List<Bin> bins() {
    return List.of(bins);
  }

  boolean isInClosedPage(long block, long bytes) {
    return bytes <= MAX_SLAB_BYTES && binFor(bytes).isInClosedPage(block);
  }

  private Bin binFor(long bytes) {
    return bins[SizeClasses.index(bytes)];
  }
}
