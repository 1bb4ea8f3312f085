package dev.redoubt.server.storage;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.list.Element;
import dev.redoubt.server.storage.list.End;
import dev.redoubt.server.storage.list.ListCursor;
import dev.redoubt.server.storage.list.PageChain;
import dev.redoubt.server.storage.list.PageLimit;
import dev.redoubt.server.storage.memory.Allocator;

/**
 * A short list as {@link Element}s end to end in its entry. A missing key has none.
 *
 * <pre>
 * | count (4) | weight, as {@link PageLimit} has it (4) | element | element | ..
 * </pre>
 */
final class PackedList {
  private static final int COUNT = 0;
  private static final int WEIGHT = COUNT + Integer.BYTES;
  private static final int HEADER_BYTES = WEIGHT + Integer.BYTES;

  private final Entry entry;
  private final Slice view = new Slice();

  PackedList(Entry entry) {
    this.entry = entry;
  }

  int count() {
    return entry.exists() ? Memory.getInt(entry.value() + COUNT) : 0;
  }

  int weight() {
    return entry.exists() ? Memory.getInt(entry.value() + WEIGHT) : 0;
  }

  void seek(int index, End towards, ListCursor cursor) {
    cursor.open(start(), end(), count(), index, towards);
  }

  /** The element gets this index. */
  void insert(int index, Slice element) {
    int size = Element.size(element.length());
    if (entry.exists()) {
      Element.write(entry.splice(offsetOf(index), 0, size), element);
      tally(1, PageLimit.weight(element));
    } else {
      Element.write(create(size, 1, PageLimit.weight(element)), element);
    }
  }

  /** Leaves the key in place even if nothing is left. */
  void remove(int index, int count) {
    int from = offsetOf(index);
    int to = offsetOf(index + count);
    int weight = PageLimit.weight(entry.value() + from, entry.value() + to, view);
    entry.splice(from, to - from, 0);
    tally(-count, -weight);
  }

  /** As {@link PageChain#removeMatches}. */
  int removeMatches(int index, Slice element, long limit) {
    entry.beforeChange();
    int count = Element.removeMatches(entry.value() + offsetOf(index), end(), element, limit);
    int bytes = count * Element.size(element.length());
    entry.splice(entry.valueLength() - bytes, bytes, 0);
    tally(-count, -count * PageLimit.weight(element));
    return count;
  }

  /** Turns the value, or a missing key, into a chain of pages. */
  void unpack(long limit) {
    int count = count();
    if (count == 0) {
      PageChain.create(entry.recode(Encoding.PAGED_LIST, PageChain.HEADER_BYTES), limit);
      return;
    }
    Allocator allocator = entry.heap.allocator();
    long chain = allocator.allocate(PageChain.HEADER_BYTES);
    PageChain.create(chain, limit);
    entry.heap.chains().fill(chain, start(), (int) (end() - start()), count, weight());
    long header = entry.recode(Encoding.PAGED_LIST, PageChain.HEADER_BYTES);
    Memory.copy(chain, header, PageChain.HEADER_BYTES);
    allocator.free(chain, PageChain.HEADER_BYTES);
  }

  /** Turns a chain of one page back. */
  void pack() {
    PageChain.Packer packer =
        (start, length, count, weight) -> Memory.copy(start, create(length, count, weight), length);
    entry.heap.chains().dissolve(entry.value(), packer);
  }

  /** Returns where the elements go. */
  private long create(int length, int count, int weight) {
    long header = entry.recode(Encoding.PACKED_LIST, HEADER_BYTES + length);
    setTotals(count, weight);
    return header + HEADER_BYTES;
  }

  private void tally(int count, int weight) {
    setTotals(count() + count, weight() + weight);
  }

  private void setTotals(int count, int weight) {
    Memory.putInt(entry.value() + COUNT, count);
    Memory.putInt(entry.value() + WEIGHT, weight);
  }

  private int offsetOf(int index) {
    return (int) (Element.at(start(), end(), count(), index) - entry.value());
  }

  private long start() {
    return entry.value() + HEADER_BYTES;
  }

  private long end() {
    return entry.value() + entry.valueLength();
  }
}
