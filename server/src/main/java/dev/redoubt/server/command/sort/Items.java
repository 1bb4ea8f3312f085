package dev.redoubt.server.command.sort;

import com.google.common.collect.Ordering;
import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Ranking;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies of the elements that are being sorted, and of the texts that they are sorted by. Each item
 * has a rank whose order agrees with theirs, so that only ties need the bytes.
 *
 * <pre>
 * item  | offset of its text's blob (8) | element blob |
 * </pre>
 */
final class Items {
  private static final int ELEMENT = Long.BYTES;
  private static final long NO_TEXT = -1;
  private static final int KEPT_BYTES = 256 * 1024;

  /** Less than one item in this many is quicker to select than to sort for. */
  private static final int FEW = 16;

  private final NativeBuffer bytes = new NativeBuffer();
  private final Ranking order = new Ranking();
  private final Slice left = new Slice();
  private final Slice right = new Slice();

  /** Its text is the element itself. */
  void add(Slice element) {
    long item = bytes.size();
    Memory.putLong(bytes.reserve(ELEMENT), item + ELEMENT);
    bytes.advance(ELEMENT);
    keep(element);
    order.add(0, item);
  }

  int size() {
    return order.size();
  }

  /** Valid until the next call. */
  Slice element(int index) {
    return Blob.read(bytes.address() + order.item(index) + ELEMENT, left);
  }

  /** Elements with equal numbers are in the order of their bytes. */
  void weigh(int index, double number) {
    order.setRank(index, Ranking.rankOf(number));
  }

  /** By the element's own bytes. */
  void weigh(int index) {
    order.setRank(index, rankOf(element(index)));
  }

  /** No text comes before any. */
  void weigh(int index, @Nullable Slice text) {
    order.setRank(index, text == null ? Long.MIN_VALUE : rankOf(text));
    long copy = text == null ? NO_TEXT : keep(text);
    Memory.putLong(bytes.address() + order.item(index), copy);
  }

  /**
   * Puts the items from {@code start} up to {@code end} where a whole sort would. Items that tie
   * stay as they were added, unless that order is not {@code meaningful}.
   */
  void sort(boolean descending, boolean meaningful, int start, int end) {
    for (int i = 0; descending && i < size(); i++) {
      order.setRank(i, ~order.rank(i));
    }
    order.sortFirst(end);
    Comparator<Long> ascending =
        (a, b) -> {
          int byText = compare(text(a), text(b));
          return byText != 0 || meaningful ? byText : compare(a + ELEMENT, b + ELEMENT);
        };
    Comparator<Long> tieBreak =
        (descending ? ascending.reversed() : ascending).thenComparing(Comparator.naturalOrder());
    for (int from = 0, to; from < end; from = to) {
      to = order.endOfTie(from, size());
      if (to - from > 1 && to > start) {
        sortTie(from, to, Math.min(to, end) - from, tieBreak);
      }
    }
  }

  void clear() {
    order.reset(KEPT_BYTES);
    bytes.reset(KEPT_BYTES);
  }

  private void sortTie(int from, int to, int wanted, Comparator<Long> tieBreak) {
    List<Long> tie = new ArrayList<>(to - from);
    for (int i = from; i < to; i++) {
      tie.add(order.item(i));
    }
    if (wanted < tie.size() / FEW) {
      tie = Ordering.from(tieBreak).leastOf(tie, wanted);
    } else {
      tie.sort(tieBreak);
    }
    for (int i = 0; i < wanted; i++) {
      order.setItem(from + i, tie.get(i));
    }
  }

  private static long rankOf(Slice text) {
    long head = Memory.getUpTo7(text.address(), Math.min(text.length(), Long.BYTES - 1));
    return Long.reverseBytes(head) ^ Long.MIN_VALUE;
  }

  private long text(long item) {
    return Memory.getLong(bytes.address() + item);
  }

  private int compare(long first, long second) {
    if (first == NO_TEXT || second == NO_TEXT) {
      return Long.compare(first, second);
    }
    return Blob.read(bytes.address() + first, left)
        .compareWith(Blob.read(bytes.address() + second, right));
  }

  private long keep(Slice text) {
    long offset = bytes.size();
    int size = Blob.size(text.length());
    Blob.write(bytes.reserve(size), text);
    bytes.advance(size);
    return offset;
  }
}
