package dev.redoubt.server.storage.list;

import java.util.Arrays;

/**
 * Finds an element's page from one end of a chain. It leaves marks along the last long way that it
 * went, so that paging through a list, or sampling it, does not walk all its pages each time. The
 * marks must be forgotten when the chain changes.
 */
final class Trail {
  private static final int PAGES_PER_MARK = 16;
  private static final int MAX_MARKS = 4096;

  private final End from;
  private final long[] markedPages = new long[MAX_MARKS];
  private final long[] elementsBefore = new long[MAX_MARKS];
  private int marks;

  /** The outermost page of the marked chain, or 0. */
  private long origin;

  private int distanceInPage;

  Trail(End from) {
    this.from = from;
  }

  /** The page of the element that has {@code distance} others between it and the end. */
  long find(long chain, long distance) {
    long outermost = Pages.outermost(chain, from);
    int passed = outermost == origin ? marksUpTo(distance) : 0;
    long page = passed == 0 ? outermost : markedPages[passed - 1];
    long before = passed == 0 ? 0 : elementsBefore[passed - 1];
    for (int hops = 1; before + Page.count(page) <= distance; hops++) {
      before += Page.count(page);
      page = Page.neighbour(page, from.opposite());
      if (hops % PAGES_PER_MARK == 0 && passed < MAX_MARKS) {
        origin = outermost;
        markedPages[passed] = page;
        elementsBefore[passed] = before;
        marks = ++passed;
      }
    }
    distanceInPage = (int) (distance - before);
    return page;
  }

  /** Of the element that was found last. */
  int distanceInPage() {
    return distanceInPage;
  }

  void forget() {
    origin = 0;
  }

  void forgetIfIn(long chain) {
    if (Pages.outermost(chain, from) == origin) {
      forget();
    }
  }

  private int marksUpTo(long distance) {
    int found = Arrays.binarySearch(elementsBefore, 0, marks, distance);
    return found >= 0 ? found + 1 : -found - 1;
  }
}
