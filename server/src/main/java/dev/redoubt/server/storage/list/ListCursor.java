package dev.redoubt.server.storage.list;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import java.util.function.Consumer;

/** Reads a list in one direction. It is good until the list is next written or given a cursor. */
public final class ListCursor {
  private final Slice view = new Slice();
  private End towards = End.TAIL;
  private long page;
  private long position;
  private long limit;

  /** Stands at one of {@code count} elements that lie end to end, with no page around them. */
  public void open(long start, long end, int count, int index, End towards) {
    this.towards = towards;
    page = 0;
    position = Element.at(start, end, count, towards == End.TAIL ? index : index + 1);
    limit = towards == End.TAIL ? end : start;
  }

  void open(long page, int index, End towards) {
    open(Page.start(page), Page.end(page), Page.count(page), index, towards);
    this.page = page;
  }

  /** In a chain: how many elements share the page that the cursor is on. */
  public int elementsInPage() {
    return Page.count(page);
  }

  /** Of a cursor that faces the tail. */
  public void forEachToTail(Consumer<Slice> visitor) {
    while (true) {
      for (long at = position, end = limit; at < end; at = Element.after(at)) {
        visitor.accept(Blob.read(at, view));
      }
      if (page == 0 || Page.neighbour(page, End.TAIL) == 0) {
        return;
      }
      open(Page.neighbour(page, End.TAIL), 0, End.TAIL);
    }
  }

  /** The element at the cursor, which then moves on. There must be one. */
  public Slice next() {
    if (position == limit) {
      long neighbour = Page.neighbour(page, towards);
      open(neighbour, towards == End.TAIL ? 0 : Page.count(neighbour) - 1, towards);
    }
    if (towards == End.HEAD) {
      position = Element.before(position);
      return Blob.read(position, view);
    }
    Blob.read(position, view);
    position += Element.size(view.length());
    return view;
  }
}
