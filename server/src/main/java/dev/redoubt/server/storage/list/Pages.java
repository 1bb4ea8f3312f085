package dev.redoubt.server.storage.list;

import static dev.redoubt.server.storage.list.End.HEAD;
import static dev.redoubt.server.storage.list.End.TAIL;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Allocator;
import dev.redoubt.server.storage.memory.Relocation;

/**
 * Links, resizes, splits and joins the {@link Page}s of a chain, without asking why. A method that
 * may move a page returns its new address.
 *
 * <pre>
 * | head page (8) | tail page (8) |
 * </pre>
 */
final class Pages {
  static final int HEADER_BYTES = 2 * Long.BYTES;

  /** A page that runs out of room gets this much, and as much as it holds. */
  private static final int MIN_GROWTH_BYTES = 256;

  /** Less room than this share of a page is not worth moving it for. */
  private static final int TOLERATED_ROOM_DIVISOR = 4;

  final Trail fromHead = new Trail(HEAD);
  final Trail fromTail = new Trail(TAIL);
  private final Allocator allocator;
  private final Slice view = new Slice();

  /**
   * The page that a relocation comes to next, since finding it by its index would take ever longer.
   * Freeing that page makes it 0, and the walk starts over.
   */
  private long bookmark;

  Pages(Allocator allocator) {
    this.allocator = allocator;
  }

  /** 0 if the chain is empty. */
  static long outermost(long chain, End end) {
    return Memory.getLong(end == HEAD ? chain : chain + Long.BYTES);
  }

  /** Makes two pages neighbours. Either may be 0, which stands for the end of the chain. */
  private void connect(long chain, long first, long second) {
    forgetTrailsIn(chain);
    if (first == 0) {
      Memory.putLong(chain, second);
    } else {
      Page.setNeighbour(first, TAIL, second);
    }
    if (second == 0) {
      Memory.putLong(chain + Long.BYTES, first);
    } else {
      Page.setNeighbour(second, HEAD, first);
    }
  }

  /** Adds a page beside another, or beside 0 in an empty chain. Its bytes are to be written. */
  long add(long chain, long beside, End side, int length) {
    long page = Page.create(allocator, 0, length, 0);
    long other = beside == 0 ? 0 : Page.neighbour(beside, side);
    connect(chain, side == HEAD ? other : beside, page);
    connect(chain, page, side == HEAD ? beside : other);
    return page;
  }

  void remove(long chain, long page) {
    connect(chain, Page.neighbour(page, HEAD), Page.neighbour(page, TAIL));
    free(page);
  }

  void free(long page) {
    bookmark = page == bookmark ? 0 : bookmark;
    Page.free(allocator, page);
  }

  /** Counts elements into a page of the chain, or out of it. */
  void tally(long chain, long page, int count, int weight) {
    forgetTrailsIn(chain);
    Page.tally(page, count, weight);
  }

  /** Before the chain's header changes, since that is what a trail knows its chain by. */
  private void forgetTrailsIn(long chain) {
    fromHead.forgetIfIn(chain);
    fromTail.forgetIfIn(chain);
  }

  /** Makes sure of {@code bytes} of room on one side. */
  long reserve(long chain, long page, End side, int bytes) {
    return Page.room(page, side) >= bytes ? page : grow(chain, page, side, bytes);
  }

  private long grow(long chain, long page, End side, int bytes) {
    int wanted = bytes + Page.length(page) + MIN_GROWTH_BYTES;
    // Some room stays on the other side, or pushing at both ends in turn would move the page often.
    int kept = Math.min(Page.room(page, side.opposite()), wanted);
    return side == HEAD ? move(chain, page, wanted, kept) : move(chain, page, kept, wanted);
  }

  /** Gives up the room of a page that is not expected to grow. */
  long trim(long chain, long page) {
    int room = Page.room(page, HEAD) + Page.room(page, TAIL);
    return room > Page.length(page) / TOLERATED_ROOM_DIVISOR ? move(chain, page, 0, 0) : page;
  }

  /** Moves the elements from {@code index} on, which are not all, to a new page after this one. */
  long split(long chain, long page, int index) {
    long from = Page.element(page, index);
    int length = (int) (Page.end(page) - from);
    int count = Page.count(page) - index;
    int weight = PageLimit.weight(from, from + length, view);
    long second = add(chain, page, TAIL, length);
    Memory.copy(from, Page.start(second), length);
    Page.tally(second, count, weight);
    Page.retract(page, TAIL, length);
    Page.tally(page, -count, -weight);
    return trim(chain, page);
  }

  /** Takes in the elements of the next page. */
  long join(long chain, long page) {
    long second = Page.neighbour(page, TAIL);
    int length = Page.length(second);
    long joined = move(chain, page, 0, length);
    Memory.copy(Page.start(second), Page.extend(joined, TAIL, length), length);
    Page.tally(joined, Page.count(second), Page.weight(second));
    remove(chain, second);
    return joined;
  }

  /** Gives a byte-for-byte copy of a chain's header pages of its own. */
  void duplicate(long chain) {
    long last = 0;
    for (long page = outermost(chain, HEAD); page != 0; page = Page.neighbour(page, TAIL)) {
      long copy = Page.duplicate(allocator, page);
      connect(chain, last, copy);
      last = copy;
    }
    connect(chain, last, 0);
  }

  boolean relocate(long chain, Relocation relocation) {
    // The bookmark may be in the middle of any chain.
    fromHead.forget();
    fromTail.forget();
    return relocation.loop(
        Long.MAX_VALUE,
        visited -> {
          long page = visited == 0 || bookmark == 0 ? outermost(chain, HEAD) : bookmark;
          long previous = Page.neighbour(page, HEAD);
          long next = Page.neighbour(page, TAIL);
          // The key may hold another list by now, whose header is not this page's to change.
          if ((previous == 0 && page != outermost(chain, HEAD))
              || (next == 0 && page != outermost(chain, TAIL))) {
            return Long.MAX_VALUE;
          }
          long moved = relocation.move(page, Page::bytes);
          connect(chain, previous, moved);
          connect(chain, moved, next);
          bookmark = next;
          return next == 0 ? Long.MAX_VALUE : visited + 1;
        });
  }

  private long move(long chain, long page, int headRoom, int tailRoom) {
    long moved = Page.create(allocator, headRoom, Page.length(page), tailRoom);
    Memory.copy(Page.start(page), Page.start(moved), Page.length(page));
    Page.tally(moved, Page.count(page), Page.weight(page));
    connect(chain, Page.neighbour(page, HEAD), moved);
    connect(chain, moved, Page.neighbour(page, TAIL));
    free(page);
    return moved;
  }
}
