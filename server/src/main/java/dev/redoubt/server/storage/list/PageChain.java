package dev.redoubt.server.storage.list;

import static dev.redoubt.server.storage.list.End.HEAD;
import static dev.redoubt.server.storage.list.End.TAIL;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Allocator;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.memory.Relocation;
import dev.redoubt.server.storage.memory.SizeClasses;

/**
 * A long list. A chain is {@link #HEADER_BYTES} that may lie anywhere and be moved; one object of
 * this class works on all chains of an allocator.
 *
 * <p>It is a doubly linked list of {@link Page}s, none empty. Work at either end takes constant
 * time, an index is found by following a {@link Trail} from the nearer end, and an element costs
 * two bytes. Pages break where Redis's would, because a list is called a listpack again only once
 * it is down to one page. A chain keeps the {@link PageLimit} that it was created with.
 *
 * <pre>
 * | pages | elements (8) | limit (4) |
 * </pre>
 */
public final class PageChain {
  private static final int SIZE = Pages.HEADER_BYTES;
  private static final int LIMIT = SIZE + Long.BYTES;
  public static final int HEADER_BYTES = LIMIT + Integer.BYTES;

  private static final int PAGES_PER_RELEASE = 256;

  /** Replacing elements with longer ones may swell a page past its limit, but not past this. */
  private static final int MAX_SWOLLEN_BYTES = 128 * 1024;

  /** Takes the elements of a chain that has only one page. */
  public interface Packer {
    void pack(long start, int length, int count, int weight);
  }

  private final Pages pages;
  private final Slice view = new Slice();

  /** Where in its page {@link #locate} found its element. */
  private int located;

  public PageChain(Allocator allocator) {
    this.pages = new Pages(allocator);
  }

  public static void create(long chain, long limit) {
    Memory.fill(chain, LIMIT, 0);
    Memory.putInt(chain + LIMIT, Math.clamp(limit, Integer.MIN_VALUE, Integer.MAX_VALUE));
  }

  /** Gives an empty chain one page, with a copy of some elements that lie end to end. */
  public void fill(long chain, long start, int length, int count, int weight) {
    long page = pages.add(chain, 0, TAIL, length);
    Memory.copy(start, Page.start(page), length);
    tally(chain, page, count, weight);
  }

  /** Whether a chain that is not empty has shrunk enough to be packed under {@code limit}. */
  public static boolean isPackable(long chain, long limit) {
    long page = Pages.outermost(chain, HEAD);
    return page == Pages.outermost(chain, TAIL)
        && PageLimit.holdsTwice(limit, Page.weight(page), Page.count(page))
        && !isOversized(chain, page);
  }

  /** Frees a chain of one page once the packer, which may overwrite the header, has copied it. */
  public void dissolve(long chain, Packer packer) {
    long page = Pages.outermost(chain, HEAD);
    packer.pack(Page.start(page), Page.length(page), Page.count(page), Page.weight(page));
    pages.free(page);
  }

  public static long size(long chain) {
    return Memory.getLong(chain + SIZE);
  }

  /** The element at one end of a chain that is not empty. */
  public static Slice peek(long chain, End end, Slice view) {
    long page = Pages.outermost(chain, end);
    return Blob.read(end == HEAD ? Page.start(page) : Element.before(Page.end(page)), view);
  }

  public void seek(long chain, long index, End towards, ListCursor cursor) {
    long page = locate(chain, index);
    cursor.open(page, located, towards);
  }

  public void push(long chain, End end, Slice element) {
    long page = Pages.outermost(chain, end);
    if (admits(chain, page, element)) {
      append(chain, page, end, element);
    } else {
      addAlone(chain, page == 0 ? 0 : pages.trim(chain, page), end, element);
    }
  }

  /** Removes {@code count} elements from one end. There must be that many. */
  public void drop(long chain, End end, long count) {
    for (long left = count; left > 0; ) {
      long page = Pages.outermost(chain, end);
      int inPage = Page.count(page);
      if (inPage <= left) {
        addToSize(chain, -inPage);
        pages.remove(chain, page);
        left -= inPage;
      } else {
        peek(chain, end, view);
        Page.retract(page, end, Element.size(view.length()));
        tally(chain, page, -1, -PageLimit.weight(view));
        left--;
      }
    }
  }

  /** Adds an element on one side of the one at {@code index}. */
  public void insert(long chain, long index, End side, Slice element) {
    long page = locate(chain, index);
    int gap = side == HEAD ? located : located + 1;
    if (admits(chain, page, element)) {
      splice(chain, page, Page.element(page, gap), 0, element);
    } else if (gap != (side == HEAD ? 0 : Page.count(page))) {
      insertBySplitting(chain, page, gap, side, element);
    } else if (admits(chain, Page.neighbour(page, side), element)) {
      append(chain, Page.neighbour(page, side), side.opposite(), element);
    } else {
      addAlone(chain, page, side, element);
    }
  }

  public void set(long chain, long index, Slice element) {
    long page = locate(chain, index);
    if (!isOversized(chain, page)
        && !PageLimit.isOversized(limit(chain), element.length())
        && Page.length(page) < MAX_SWOLLEN_BYTES) {
      long old = Page.element(page, located);
      tally(chain, page, -1, -PageLimit.weight(Blob.read(old, view)));
      splice(chain, page, old, Element.size(view.length()), element);
      return;
    }
    insert(chain, index, TAIL, element);
    page = locate(chain, index);
    long old = Page.element(page, located);
    long next = Element.after(old);
    int weight = PageLimit.weight(Blob.read(old, view));
    Memory.copy(next, old, Page.end(page) - next);
    shorten(chain, page, (int) (next - old), 1, weight);
  }

  /** Removes up to {@code limit} equal elements from {@code index} on, and says how many. */
  public long removeMatches(long chain, long index, Slice element, long limit) {
    int size = Element.size(element.length());
    int weight = PageLimit.weight(element);
    long removed = 0;
    long page = locate(chain, index);
    for (int from = located; page != 0 && removed < limit; from = 0) {
      long next = Page.neighbour(page, TAIL);
      int count =
          Element.removeMatches(Page.element(page, from), Page.end(page), element, limit - removed);
      if (count > 0) {
        shorten(chain, page, count * size, count, count * weight);
      }
      removed += count;
      page = next;
    }
    return removed;
  }

  public static long footprintBytes(long chain) {
    long bytes = 0;
    for (long page = Pages.outermost(chain, HEAD); page != 0; page = Page.neighbour(page, TAIL)) {
      bytes += SizeClasses.roundUp(Page.bytes(page));
    }
    return bytes;
  }

  /** Turns a byte-for-byte copy of a header into a chain of its own. */
  public void duplicate(long chain) {
    pages.duplicate(chain);
  }

  public boolean relocate(long chain, Relocation relocation) {
    return pages.relocate(chain, relocation);
  }

  /** Frees some pages and says whether none is left. The chain is then good for nothing else. */
  public boolean releaseSome(long chain) {
    for (int i = 0; i < PAGES_PER_RELEASE && Pages.outermost(chain, HEAD) != 0; i++) {
      pages.remove(chain, Pages.outermost(chain, HEAD));
    }
    return Pages.outermost(chain, HEAD) == 0;
  }

  /** Returns the page of an element, and sets {@link #located}. */
  private long locate(long chain, long index) {
    if (index < size(chain) / 2) {
      long page = pages.fromHead.find(chain, index);
      located = pages.fromHead.distanceInPage();
      return page;
    }
    long page = pages.fromTail.find(chain, size(chain) - 1 - index);
    located = Page.count(page) - 1 - pages.fromTail.distanceInPage();
    return page;
  }

  private void append(long chain, long page, End side, Slice element) {
    int size = Element.size(element.length());
    long roomy = pages.reserve(chain, page, side, size);
    Element.write(Page.extend(roomy, side, size), element);
    tally(chain, roomy, 1, PageLimit.weight(element));
  }

  private void addAlone(long chain, long beside, End side, Slice element) {
    long page = pages.add(chain, beside, side, Element.size(element.length()));
    Element.write(Page.start(page), element);
    tally(chain, page, 1, PageLimit.weight(element));
  }

  /** Puts an element in place of {@code removed} bytes, which are no longer counted. */
  private void splice(long chain, long page, long at, int removed, Slice element) {
    int growth = Element.size(element.length()) - removed;
    long offset = at - Page.start(page);
    long roomy = pages.reserve(chain, page, TAIL, growth);
    long target = Page.start(roomy) + offset;
    long rest = target + removed;
    Memory.copy(rest, rest + growth, Page.end(roomy) - rest);
    Page.extend(roomy, TAIL, growth);
    Element.write(target, element);
    tally(chain, roomy, 1, PageLimit.weight(element));
    pages.trim(chain, roomy);
  }

  /** The element joins the part of the page that lies on its side of the pivot. */
  private void insertBySplitting(long chain, long page, int gap, End side, Slice element) {
    long first = pages.split(chain, page, gap);
    long second = Page.neighbour(first, TAIL);
    if (PageLimit.isOversized(limit(chain), element.length())) {
      addAlone(chain, first, TAIL, element);
    } else if (side == HEAD) {
      splice(chain, first, Page.end(first), 0, element);
      joinAround(chain, second);
    } else {
      splice(chain, second, Page.start(second), 0, element);
      joinAround(chain, first);
    }
  }

  /** Keeps repeated splitting from leaving a trail of small pages. */
  private void joinAround(long chain, long centre) {
    long previous = Page.neighbour(centre, HEAD);
    if (previous != 0) {
      joinWithNext(chain, Page.neighbour(previous, HEAD));
    }
    joinWithNext(chain, Page.neighbour(centre, TAIL));
    long joined = joinWithNext(chain, Page.neighbour(centre, HEAD));
    joinWithNext(chain, joined == 0 ? centre : joined);
  }

  /** Returns the joined page, or 0 if either is missing or they do not fit in one. */
  private long joinWithNext(long chain, long page) {
    long next = page == 0 ? 0 : Page.neighbour(page, TAIL);
    if (next == 0) {
      return 0;
    }
    long weight = (long) Page.weight(page) + Page.weight(next);
    int count = Page.count(page) + Page.count(next);
    return PageLimit.holds(limit(chain), weight, count) ? pages.join(chain, page) : 0;
  }

  /** Accounts for elements that a page has been closed up over. */
  private void shorten(long chain, long page, int bytes, int count, int weight) {
    Page.retract(page, TAIL, bytes);
    tally(chain, page, -count, -weight);
    if (Page.count(page) == 0) {
      pages.remove(chain, page);
    } else {
      pages.trim(chain, page);
    }
  }

  private static boolean admits(long chain, long page, Slice element) {
    return page != 0
        && PageLimit.admits(limit(chain), Page.weight(page), Page.count(page), element.length());
  }

  private static boolean isOversized(long chain, long page) {
    return PageLimit.isOversized(limit(chain), Blob.length(Page.start(page)));
  }

  private void tally(long chain, long page, int count, int weight) {
    pages.tally(chain, page, count, weight);
    addToSize(chain, count);
  }

  private static void addToSize(long chain, int count) {
    Memory.putLong(chain + SIZE, size(chain) + count);
  }

  private static int limit(long chain) {
    return Memory.getInt(chain + LIMIT);
  }
}
