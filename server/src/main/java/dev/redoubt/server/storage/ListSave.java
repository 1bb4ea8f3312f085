package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.list.End;
import dev.redoubt.server.storage.list.ListCursor;
import org.jspecify.annotations.Nullable;

/**
 * Saves a list from head to tail while its ends change. Elements that leave the head are the next
 * to be saved anyway; those that leave the tail wait in a list of their own.
 */
final class ListSave extends PiecewiseSave {
  private final ListValue droppedFromTail;

  // Where the unsaved elements are in the live list.
  private long from;
  private long to;

  /** Stands at {@link #from}. It is kept because seeking walks the pages. */
  private @Nullable ListCursor cursor;

  ListSave(Entry entry, Pieces pieces, Entry spare) {
    super(entry, pieces);
    to = entry.asList().size();
    spare.open(null, Slice.constant(""), 0);
    droppedFromTail = spare.asList();
  }

  void beforePush(End end) {
    forgetCursorNear(end, 0);
    shift(end, 1);
  }

  void beforeDrop(End end, long count) {
    if (end == End.HEAD) {
      while (from < Math.min(count, to)) {
        saveNext();
      }
    } else {
      setAsideFrom(Math.max(from, live().asList().size() - count));
    }
    forgetCursorNear(end, count);
    shift(end, -count);
  }

  @Override
  boolean saveNext() {
    if (from < to) {
      if (cursor == null) {
        cursor = live().asList().cursor(from, End.TAIL);
      }
      pieces.element(cursor.next());
      from++;
    } else if (droppedFromTail.exists()) {
      pieces.element(droppedFromTail.peek(End.HEAD));
      droppedFromTail.drop(End.HEAD, 1);
    } else {
      return false;
    }
    return true;
  }

  private void setAsideFrom(long index) {
    if (index < to) {
      ListCursor backwards = live().asList().newCursor(to - 1, End.HEAD);
      for (; to > index; to--) {
        droppedFromTail.push(End.HEAD, backwards.next());
      }
    }
  }

  private void shift(End end, long elements) {
    if (end == End.HEAD) {
      from += elements;
      to += elements;
    }
  }

  /** Only the page that is, or is about to be, at an end can move. */
  private void forgetCursorNear(End end, long dropped) {
    long distance = end == End.HEAD ? from : live().asList().size() - from;
    if (cursor != null && (from == to || distance <= dropped + cursor.elementsInPage())) {
      cursor = null;
    }
  }
}
