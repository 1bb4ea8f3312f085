package dev.redoubt.server.storage.memory;

import dev.redoubt.bytes.Memory;
import java.util.function.LongConsumer;

/**
 * The pages of one size class. A block costs nothing beyond that size, and its page is its address
 * rounded down.
 *
 * <pre>
 * | links | live (4) | first free (4) | unused from (4) | closed (1) | .. | block | block ..
 * </pre>
 *
 * <p>A free block holds the offset of its page's next free one. Blocks past {@code unused from}
 * were never written, so take no memory. A closed page gives out no blocks, so that it can empty.
 */
final class Bin {
  private static final int LIVE = PageList.LINK_BYTES;
  private static final int FIRST_FREE = LIVE + Integer.BYTES;
  private static final int UNUSED_FROM = FIRST_FREE + Integer.BYTES;
  private static final int CLOSED = UNUSED_FROM + Integer.BYTES;

  /** One cache line in, so that blocks whose size is a multiple of it are aligned. */
  private static final int FIRST_BLOCK = 64;

  private final PagePool pool;
  private final int blockBytes;
  private final int blocksPerPage;
  private final long pageMask;
  private final PageList withRoom = new PageList();
  private final PageList closed = new PageList();

  /** The room that the open pages would have left if every block were in one of them. */
  private long spareBlocks;

  private long blocksInClosedPages;

  // While pages are being closed: which are worth keeping, and how many more may be kept.
  private long usualSpareBlocks;
  private long pagesToKeep;

  Bin(PagePool pool, int blockBytes) {
    this.pool = pool;
    this.blockBytes = blockBytes;
    blocksPerPage = (pool.pageBytes - FIRST_BLOCK) / blockBytes;
    pageMask = -pool.pageBytes;
  }

  long cut() {
    long page = withRoom.first();
    if (page == 0) {
      page = addPage();
    }
    int offset = Memory.getInt(page + FIRST_FREE);
    if (offset != 0) {
      Memory.putInt(page + FIRST_FREE, Memory.getInt(page + offset));
    } else {
      offset = Memory.getInt(page + UNUSED_FROM);
      Memory.putInt(page + UNUSED_FROM, offset + blockBytes);
    }
    int live = live(page) + 1;
    Memory.putInt(page + LIVE, live);
    spareBlocks--;
    if (live == blocksPerPage) {
      withRoom.remove(page);
    }
    return page + offset;
  }

  void putBack(long block) {
    long page = block & pageMask;
    int live = live(page) - 1;
    Memory.putInt(page + LIVE, live);
    Memory.putInt(block, Memory.getInt(page + FIRST_FREE));
    Memory.putInt(page + FIRST_FREE, (int) (block - page));
    spareBlocks++;
    if (isInClosedPage(block)) {
      blocksInClosedPages--;
      releaseIfEmpty(page);
    } else if (live == blocksPerPage - 1) {
      withRoom.addFirst(page);
    } else if (live == 0 && withRoom.size() > 1) {
      close(page);
    }
  }

  boolean isInClosedPage(long block) {
    return Memory.getByte((block & pageMask) + CLOSED) != 0;
  }

  int pageBytes() {
    return pool.pageBytes;
  }

  /** What closing pages could give back, beyond those that are closed. */
  long surplusBytes() {
    return surplusPages() * pool.pageBytes;
  }

  long blocksInClosedPages() {
    return blocksInClosedPages;
  }

  long closedBytes() {
    return (long) closed.size() * pool.pageBytes;
  }

  void beginClosing() {
    withRoom.beginWalk();
    usualSpareBlocks = spareBlocks / Math.max(1, withRoom.size());
    pagesToKeep = withRoom.size() - surplusPages();
  }

  /**
   * Looks at one page, and closes it if it is among the emptier and the others have room for its
   * blocks. Says whether there was one to look at.
   */
  boolean closeNext(LongConsumer onClosing) {
    long page = spareBlocks < blocksPerPage ? 0 : withRoom.next();
    if (page == 0) {
      return false;
    }
    if (blocksPerPage - live(page) < usualSpareBlocks && pagesToKeep > 0) {
      pagesToKeep--;
    } else {
      onClosing.accept(page);
      close(page);
    }
    return true;
  }

  /** Says whether there was a closed page. */
  boolean reopenNext() {
    long page = closed.first();
    if (page == 0) {
      return false;
    }
    closed.remove(page);
    blocksInClosedPages -= live(page);
    open(page);
    return true;
  }

  private long surplusPages() {
    return Math.max(0, spareBlocks) / blocksPerPage;
  }

  private long addPage() {
    long page = pool.take(FIRST_BLOCK + blocksPerPage * blockBytes);
    Memory.putInt(page + LIVE, 0);
    Memory.putInt(page + FIRST_FREE, 0);
    Memory.putInt(page + UNUSED_FROM, FIRST_BLOCK);
    open(page);
    return page;
  }

  private void open(long page) {
    Memory.putByte(page + CLOSED, 0);
    withRoom.addFirst(page);
    spareBlocks += blocksPerPage;
  }

  private void close(long page) {
    withRoom.remove(page);
    spareBlocks -= blocksPerPage;
    Memory.putByte(page + CLOSED, 1);
    closed.addFirst(page);
    blocksInClosedPages += live(page);
    releaseIfEmpty(page);
  }

  private void releaseIfEmpty(long page) {
    if (live(page) == 0) {
      closed.remove(page);
      pool.give(page);
    }
  }

  private static int live(long page) {
    return Memory.getInt(page + LIVE);
  }
}
