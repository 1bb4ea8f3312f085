package dev.redoubt.server.storage.list;

import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;

/**
 * What {@code list-max-listpack-size} allows in one page or packed list. The setting counts the
 * bytes of Redis's listpack format, not ours, so elements are measured in that: their weight.
 */
public final class PageLimit {
  /** The weight of a listpack that has no element. */
  private static final int EMPTY_WEIGHT = 7;

  /** What a page assumes that an element will weigh beyond its length. */
  private static final int ASSUMED_OVERHEAD = 8;

  /** Holds when the setting counts elements. */
  private static final int DEFAULT_WEIGHT = 8192;

  /** The limit for -1; each step down doubles it. */
  private static final int SMALLEST_WEIGHT = 4096;

  private static final int LOWEST_SETTING = -5;

  private PageLimit() {}

  public static boolean holds(long setting, long weight, long count) {
    return EMPTY_WEIGHT + weight <= maxWeight(setting)
        && (setting < 0 || count <= Math.max(setting, 1));
  }

  /** Whether a list is so far within the limit that it will not soon outgrow it again. */
  public static boolean holdsTwice(long setting, long weight, long count) {
    return setting < 0
        ? EMPTY_WEIGHT + weight <= maxWeight(setting) / 2
        : count <= Math.max(setting, 1) / 2;
  }

  static boolean admits(long setting, long weight, int count, int length) {
    return holds(setting, weight + length + ASSUMED_OVERHEAD, count + 1L);
  }

  /** Such an element has a page to itself. */
  static boolean isOversized(long setting, int length) {
    return length > maxWeight(setting);
  }

  public static int weight(Slice element) {
    int length = element.length();
    if (length <= Integers.MAX_LENGTH) {
      long number = Integers.parse(element);
      if (Integers.isValid(element, number)) {
        return weightOfInteger(number);
      }
    }
    int bytes = length + (length < 64 ? 1 : length < 4096 ? 2 : 5);
    // The length follows again, seven bits to a byte.
    return bytes + Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(bytes), 7);
  }

  /** Of the elements between two addresses. */
  public static int weight(long start, long end, Slice view) {
    int weight = 0;
    for (long element = start; element < end; element = Element.after(element)) {
      weight += weight(Blob.read(element, view));
    }
    return weight;
  }

  public static int weightOfInteger(long number) {
    if (number >= 0 && number < 128) {
      return 2;
    }
    int bits = Long.SIZE + 1 - Long.numberOfLeadingZeros(number < 0 ? ~number : number);
    return bits <= 13 ? 3 : bits <= 32 ? 2 + Math.ceilDiv(bits, Byte.SIZE) : 10;
  }

  private static int maxWeight(long setting) {
    return setting >= 0
        ? DEFAULT_WEIGHT
        : SMALLEST_WEIGHT << (int) (-1 - Math.max(setting, LOWEST_SETTING));
  }
}
