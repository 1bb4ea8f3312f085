package dev.redoubt.server.storage.list;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;

/**
 * An element of a list: a {@link Blob} followed by its length again, so that elements that lie end
 * to end can be walked both ways.
 *
 * <pre>
 * | blob | length, below 255 (1) |     or     | blob | length (4) | 255 (1) |
 * </pre>
 */
public final class Element {
  private static final int LONG_FORM = 0xFF;

  private Element() {}

  /** The room that an element of {@code length} bytes takes. */
  public static int size(int length) {
    return length + 2 * Blob.prefixBytes(length);
  }

  public static void write(long element, Slice bytes) {
    bytes.copyTo(frame(element, bytes.length()));
  }

  /** Writes all but the element's bytes, and returns where those go. */
  public static long frame(long element, int length) {
    long body = Blob.writePrefix(element, length);
    long suffix = body + length;
    if (length >= LONG_FORM) {
      Memory.putInt(suffix, length);
      suffix += Integer.BYTES;
    }
    Memory.putByte(suffix, Math.min(length, LONG_FORM));
    return body;
  }

  /** The address just after the element. */
  public static long after(long element) {
    return element + size(Blob.length(element));
  }

  /** The element that ends just before {@code address}. */
  public static long before(long address) {
    int last = Memory.getByte(address - 1);
    return address - size(last < LONG_FORM ? last : Memory.getInt(address - 1 - Integer.BYTES));
  }

  /** Of {@code count} elements between two addresses, where one begins; {@code end} after all. */
  public static long at(long start, long end, int count, int index) {
    return index <= count / 2 ? skip(start, index, 1) : skip(end, count - index, -1);
  }

  /**
   * Passes {@code count} elements, forwards for a {@code direction} of 1 and backwards for -1.
   *
   * <p>Lists of IDs or times have elements of one length. For as long as that holds, a step need
   * not wait for the length that the step before it loaded.
   */
  private static long skip(long from, int count, int direction) {
    if (count == 0) {
      return from;
    }
    int lengthOffset = Math.min(direction, 0);
    int usual = Memory.getByte(from + lengthOffset);
    int stride = direction * size(usual);
    long at = from;
    int left = count;
    for (; usual < LONG_FORM && left > 0 && Memory.getByte(at + lengthOffset) == usual; left--) {
      at += stride;
    }
    for (; left > 0; left--) {
      at = direction > 0 ? after(at) : before(at);
    }
    return at;
  }

  /**
   * Closes up the elements between two addresses over the first {@code limit} that equal {@code
   * bytes}, and returns how many those were. The freed room is at the end.
   */
  public static int removeMatches(long start, long end, Slice bytes, long limit) {
    int size = size(bytes.length());
    int removed = 0;
    long unmoved = start;
    for (long element = start; element < end && removed < limit; element = after(element)) {
      if (Blob.holds(element, bytes)) {
        Memory.copy(unmoved, unmoved - (long) removed * size, element - unmoved);
        unmoved = element + size;
        removed++;
      }
    }
    if (removed > 0) {
      Memory.copy(unmoved, unmoved - (long) removed * size, end - unmoved);
    }
    return removed;
  }
}
