package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.list.End;
import dev.redoubt.server.storage.list.ListCursor;
import dev.redoubt.server.storage.list.PageChain;
import dev.redoubt.server.storage.list.PageLimit;
import dev.redoubt.server.storage.memory.Allocator;
import dev.redoubt.server.storage.memory.Relocation;
import java.util.function.Consumer;

/**
 * A key seen as a list. It is packed while it would fit one page, then a chain of pages until it
 * has shrunk to half of one. Indexes count from 0 at the head and must be those of elements. An
 * element that is given out lasts until the next call on this list.
 */
public final class ListValue {
  static final Structure PAGES =
      new Structure() {
        @Override
        public boolean releaseSome(Heap heap, long header) {
          return heap.chains().releaseSome(header);
        }

        @Override
        public void duplicate(Heap heap, long header) {
          heap.chains().duplicate(header);
        }

        @Override
        public boolean relocate(Heap heap, long header, Relocation relocation) {
          return heap.chains().relocate(header, relocation);
        }

        @Override
        public long footprintBytes(long header, long samples) {
          return PageChain.footprintBytes(header);
        }

        @Override
        public boolean beginsWithTable() {
          return false;
        }
      };

  private final Entry entry;
  private final EncodingLimits limits;
  private final PageChain chains;
  private final PackedList packed;
  private final ListCursor cursor = new ListCursor();
  private final Slice view = new Slice();

  ListValue(Entry entry) {
    this.entry = entry;
    this.limits = entry.heap.limits();
    this.chains = entry.heap.chains();
    this.packed = new PackedList(entry);
  }

  public boolean exists() {
    return entry.exists();
  }

  public long size() {
    return isPaged() ? PageChain.size(entry.value()) : packed.count();
  }

  /** The element at one end of a list that exists. */
  public Slice peek(End end) {
    return isPaged() ? PageChain.peek(entry.value(), end, view) : cursorFrom(end).next();
  }

  public ListCursor cursor(long index, End towards) {
    if (isPaged()) {
      chains.seek(entry.value(), index, towards, cursor);
    } else {
      packed.seek((int) index, towards, cursor);
    }
    return cursor;
  }

  /** For a paged list whose own cursor is in use. */
  ListCursor newCursor(long index, End towards) {
    ListCursor another = new ListCursor();
    chains.seek(entry.value(), index, towards, another);
    return another;
  }

  /** A cursor that runs from one end of a list that exists to the other. */
  public ListCursor cursorFrom(End end) {
    return cursor(end == End.HEAD ? 0 : size() - 1, end.opposite());
  }

  /** From head to tail. The visitor must not use this list. */
  public void forEach(Consumer<Slice> visitor) {
    if (exists()) {
      cursorFrom(End.HEAD).forEachToTail(visitor);
    }
  }

  public void push(End end, Slice element) {
    expect(1, element.length());
    pushExpected(end, element);
  }

  /** Announces at least one element, and their total length, for {@link #pushExpected}. */
  public void expect(long elements, long bytes) {
    long limit = limits.listMaxListpackSize;
    if (!isPaged() && !PageLimit.holds(limit, packed.weight() + bytes, packed.count() + elements)) {
      entry.reencode(() -> packed.unpack(limit));
    }
  }

  public void pushExpected(End end, Slice element) {
    if (isPaged()) {
      if (entry.beforePartialChange() instanceof ListSave save) {
        save.beforePush(end);
      }
      chains.push(entry.value(), end, element);
    } else {
      packed.insert(end == End.HEAD ? 0 : packed.count(), element);
    }
  }

  /** Removes {@code count} elements from one end of a list that has that many, at least one. */
  public void drop(End end, long count) {
    cut(end, count);
    settle();
  }

  /** Keeps {@code count} elements from {@code index} on, in a list that exists. */
  public void trim(long index, long count) {
    if (count == 0) {
      entry.deleteEmptied();
      return;
    }
    // As in Redis, it is a write even if nothing is cut off.
    entry.noteChange();
    cut(End.TAIL, size() - index - count);
    cut(End.HEAD, index);
    settle();
  }

  /** Takes the element at one end of a list that exists, and pushes it at that end or the other. */
  public void rotate(End from, End to) {
    Allocator allocator = entry.heap.allocator();
    Slice original = peek(from);
    int length = original.length();
    long copy = allocator.duplicate(original.address(), length);
    cut(from, 1);
    push(to, view.set(copy, length));
    allocator.free(copy, length);
    settle();
  }

  public void set(long index, Slice element) {
    expect(1, element.length());
    if (isPaged()) {
      chains.set(chainToChange(), index, element);
      settle();
    } else {
      packed.remove((int) index, 1);
      packed.insert((int) index, element);
    }
  }

  /**
   * In a list that exists, adds an element on one side of the first that equals {@code pivot}, and
   * says whether there is such a one.
   */
  public boolean insert(Slice pivot, End side, Slice element) {
    expect(1, element.length());
    long index = indexOfMatch(pivot, End.HEAD, 1);
    if (index < 0) {
      return false;
    }
    if (isPaged()) {
      chains.insert(chainToChange(), index, side, element);
    } else {
      packed.insert((int) index + (side == End.HEAD ? 0 : 1), element);
    }
    return true;
  }

  /** Removes up to {@code limit} equal elements, those nearest one end, and says how many. */
  public long remove(Slice element, End from, long limit) {
    long index = exists() ? indexOfMatch(element, from, from == End.HEAD ? 1 : limit) : -1;
    if (index < 0) {
      return 0;
    }
    long removed =
        isPaged()
            ? chains.removeMatches(chainToChange(), index, element, limit)
            : packed.removeMatches((int) index, element, limit);
    settle();
    return removed;
  }

  /** The index of the {@code rank}th equal element from one end, or else of the farthest, or -1. */
  private long indexOfMatch(Slice element, End from, long rank) {
    ListCursor elements = cursorFrom(from);
    long size = size();
    long index = -1;
    for (long passed = 0, matches = 0; passed < size && matches < rank; passed++) {
      if (elements.next().contentEquals(element)) {
        index = from == End.HEAD ? passed : size - 1 - passed;
        matches++;
      }
    }
    return index;
  }

  private void cut(End end, long count) {
    if (count == 0) {
      return;
    }
    if (isPaged()) {
      if (entry.beforePartialChange() instanceof ListSave save) {
        save.beforeDrop(end, count);
      }
      chains.drop(entry.value(), end, count);
    } else {
      packed.remove(end == End.HEAD ? 0 : packed.count() - (int) count, (int) count);
    }
  }

  /** Ends a write that may have shrunk the list. */
  private void settle() {
    if (size() == 0) {
      entry.deleteEmptied();
    } else if (isPaged() && PageChain.isPackable(entry.value(), limits.listMaxListpackSize)) {
      entry.beforeChange();
      packed.pack();
    }
  }

  private boolean isPaged() {
    return entry.exists() && entry.encoding() == Encoding.PAGED_LIST;
  }

  private long chainToChange() {
    entry.beforeChange();
    return entry.value();
  }
}
