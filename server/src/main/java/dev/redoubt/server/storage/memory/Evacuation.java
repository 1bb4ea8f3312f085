package dev.redoubt.server.storage.memory;

import java.util.BitSet;
import java.util.List;

/**
 * One attempt to empty the pages that an allocator could do without. They are closed, the owners of
 * their blocks move out through a {@link Relocation}, and any page that is left opens again.
 */
public final class Evacuation implements Relocation.Choice {
  private static final int PAGES_PER_STEP = 128;

  /** Only addresses that lie 128 GB apart are mistaken for each other. */
  private static final int FRAMES = 1 << 20;

  private final SlabAllocator allocator;
  private final List<Bin> bins;

  /** Where closed pages lie, so that most blocks can be passed over without a cache miss. */
  private final BitSet closedFrames = new BitSet();

  private int closingBin;

  public Evacuation(SlabAllocator allocator) {
    this.allocator = allocator;
    bins = allocator.bins();
    bins.forEach(Bin::beginClosing);
  }

  /** Says whether all the pages have now been chosen. */
  public boolean closeSome() {
    for (int i = 0; i < PAGES_PER_STEP && closingBin < bins.size(); i++) {
      Bin bin = bins.get(closingBin);
      if (!bin.closeNext(page -> noteClosed(page, bin.pageBytes()))) {
        closingBin++;
      }
    }
    return closingBin == bins.size();
  }

  /** Says whether no closed page is left. */
  public boolean reopenSome() {
    int reopened = 0;
    for (Bin bin : bins) {
      while (reopened < PAGES_PER_STEP && bin.reopenNext()) {
        reopened++;
      }
    }
    return reopened < PAGES_PER_STEP;
  }

  public long blocksLeft() {
    long blocks = 0;
    for (Bin bin : bins) {
      blocks += bin.blocksInClosedPages();
    }
    return blocks;
  }

  /** The size of the pages that have yet to empty. */
  public long closedBytes() {
    return bins.stream().mapToLong(Bin::closedBytes).sum();
  }

  @Override
  public boolean mayLeave(long block) {
    return closedFrames.get(frameOf(block));
  }

  @Override
  public boolean mustLeave(long block, long bytes) {
    return allocator.isInClosedPage(block, bytes);
  }

  private void noteClosed(long page, int pageBytes) {
    closedFrames.set(frameOf(page), frameOf(page + pageBytes - 1) + 1);
  }

  private static int frameOf(long address) {
    return (int) (address / SlabAllocator.SMALL_PAGE_BYTES) & (FRAMES - 1);
  }
}
