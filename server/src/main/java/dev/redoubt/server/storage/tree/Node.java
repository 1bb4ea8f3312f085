package dev.redoubt.server.storage.tree;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Allocator;

/**
 * A leaf or a branch of a {@link ScoreTree}: a run of slots in order.
 *
 * <pre>
 * node         | count (2) | slot bytes (2) | node bytes (4) | slot | slot | ..
 * leaf slot    | key (8) | element (6) |
 * branch slot  | key (8) | element (6) | child (6) | elements under the child (4) |
 * </pre>
 *
 * <p>A key is a score as a long that sorts the same way. A branch slot repeats the key and element
 * of its child's first slot, so both kinds of node are searched and moved by the same code.
 */
final class Node {
  private static final int COUNT = 0;
  private static final int SLOT_BYTES = COUNT + Short.BYTES;
  private static final int NODE_BYTES = SLOT_BYTES + Short.BYTES;
  private static final int SLOTS = NODE_BYTES + Integer.BYTES;

  private static final int ADDRESS_BYTES = 6;
  private static final int KEY = 0;
  private static final int ELEMENT = KEY + Long.BYTES;
  private static final int CHILD = ELEMENT + ADDRESS_BYTES;
  private static final int WEIGHT = CHILD + ADDRESS_BYTES;

  static final int LEAF_SLOT_BYTES = CHILD;
  static final int BRANCH_SLOT_BYTES = WEIGHT + Integer.BYTES;

  /** A search samples one slot in this many, which is one in every cache line of a leaf. */
  private static final int STRIDE = 4;

  /** A search by member takes two rounds of cache misses: one slot in this many, then the rest. */
  private static final int MEMBER_STRIDE = 8;

  /** Keeps the JIT from dropping the loads that warm the cache. Engines may race for it. */
  @SuppressWarnings("unused")
  private static int sink;

  private Node() {}

  static long create(Allocator allocator, int bytes, int slotBytes) {
    long node = allocator.allocate(bytes);
    setCount(node, 0);
    Memory.putShort(node + SLOT_BYTES, slotBytes);
    Memory.putInt(node + NODE_BYTES, bytes);
    return node;
  }

  static void free(Allocator allocator, long node) {
    allocator.free(node, bytes(node));
  }

  static int bytes(long node) {
    return Memory.getInt(node + NODE_BYTES);
  }

  static int slotBytes(long node) {
    return Memory.getShort(node + SLOT_BYTES);
  }

  static boolean isLeaf(long node) {
    return slotBytes(node) == LEAF_SLOT_BYTES;
  }

  static int count(long node) {
    return Memory.getShort(node + COUNT);
  }

  static void setCount(long node, int count) {
    Memory.putShort(node + COUNT, count);
  }

  static int capacity(long node) {
    return (bytes(node) - SLOTS) / slotBytes(node);
  }

  static long leafSlot(long leaf, int index) {
    return slot(leaf, index, LEAF_SLOT_BYTES);
  }

  static long branchSlot(long branch, int index) {
    return slot(branch, index, BRANCH_SLOT_BYTES);
  }

  private static long slot(long node, int index, int slotBytes) {
    return node + SLOTS + (long) index * slotBytes;
  }

  // The fields of a slot.

  static long element(long slot) {
    return getAddress(slot + ELEMENT);
  }

  static void setElement(long slot, long element) {
    putAddress(slot + ELEMENT, element);
  }

  static long key(long slot) {
    return Memory.getLong(slot + KEY);
  }

  static void setKey(long slot, long key) {
    Memory.putLong(slot + KEY, key);
  }

  static long child(long slot) {
    return getAddress(slot + CHILD);
  }

  static long child(long branch, int index) {
    return child(branchSlot(branch, index));
  }

  static void setChild(long slot, long child) {
    putAddress(slot + CHILD, child);
  }

  static int weight(long slot) {
    return Memory.getInt(slot + WEIGHT);
  }

  /** Brings a branch slot up to date with its child, which is not empty. */
  static void describe(long slot, long child, int weight) {
    int lastWord = LEAF_SLOT_BYTES - Long.BYTES;
    Memory.putLong(slot, Memory.getLong(child + SLOTS));
    Memory.putLong(slot + lastWord, Memory.getLong(child + SLOTS + lastWord));
    Memory.putInt(slot + WEIGHT, weight);
  }

  /** One load, which begins in the field before. */
  private static long getAddress(long field) {
    return Memory.getLong(field - Short.BYTES) >>> Short.SIZE;
  }

  private static void putAddress(long field, long address) {
    Memory.putInt(field, (int) address);
    Memory.putShort(field + Integer.BYTES, (int) (address >>> Integer.SIZE));
  }

  // Searching.

  static int elementsUnder(long node) {
    return isLeaf(node) ? count(node) : weightBefore(node, count(node));
  }

  /** The elements under the first {@code slots} slots of a branch. */
  static int weightBefore(long branch, int slots) {
    int weight = 0;
    for (long at = branchSlot(branch, 0), end = branchSlot(branch, slots);
        at < end;
        at += BRANCH_SLOT_BYTES) {
      weight += weight(at);
    }
    return weight;
  }

  /**
   * How many slots have a smaller key. Unlike a binary search, neither pass has a load that waits
   * for another, so a cold node costs about one cache miss.
   */
  static int keysBelow(long node, long key) {
    // With a constant size, the slots can be loaded before the header has arrived.
    return isLeaf(node)
        ? keysBelow(node, key, LEAF_SLOT_BYTES)
        : keysBelow(node, key, BRANCH_SLOT_BYTES);
  }

  private static int keysBelow(long node, long key, int slotBytes) {
    int count = count(node);
    // Queues and timelines add at one end and take from the other.
    if (count == 0 || key <= key(slot(node, 0, slotBytes))) {
      return 0;
    }
    if (key > key(slot(node, count - 1, slotBytes))) {
      return count;
    }
    int skipped = 0;
    for (int i = STRIDE - 1; i < count; i += STRIDE) {
      skipped += STRIDE * oneIfBelow(slot(node, i, slotBytes), key);
    }
    int below = skipped;
    for (int i = skipped; i < Math.min(skipped + STRIDE - 1, count); i++) {
      below += oneIfBelow(slot(node, i, slotBytes), key);
    }
    return below;
  }

  /** The sign of half the difference, which cannot overflow. A branch would be mispredicted. */
  private static int oneIfBelow(long slot, long key) {
    long seen = key(slot);
    return (int) ((((seen ^ key) >> 1) - (~seen & key)) >>> 63);
  }

  /** How many slots come no later than this key and member. Only a tie reads any element. */
  static int slotsUpTo(long node, long key, Slice member) {
    int below = keysBelow(node, key);
    if (!hasKey(node, below, key)) {
      return below;
    }
    int tieEnd = hasKey(node, below + 1, key) ? keysBelow(node, key + 1) : below + 1;
    return searchMembers(node, below, tieEnd, member, true);
  }

  private static boolean hasKey(long node, int index, long key) {
    return index < count(node) && key(slot(node, index, slotBytes(node))) == key;
  }

  /** The first index in a range whose element is not {@link Element#isBelow} {@code member}. */
  static int searchMembers(long node, int from, int to, Slice member, boolean orEqual) {
    int groups = (to - from) / MEMBER_STRIDE;
    int groupsBelow =
        samplesBelow(node, from + MEMBER_STRIDE - 1, MEMBER_STRIDE, groups, member, orEqual);
    int first = from + groupsBelow * MEMBER_STRIDE;
    int rest = Math.min(MEMBER_STRIDE - 1, to - first);
    return first + samplesBelow(node, first, 1, rest, member, orEqual);
  }

  /** A binary search of evenly spaced slots, whose elements it first loads all at once. */
  private static int samplesBelow(
      long node, int first, int stride, int count, Slice member, boolean orEqual) {
    long start = slot(node, first, slotBytes(node));
    long step = (long) stride * slotBytes(node);
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += Memory.warm(element(start + i * step));
    }
    sink = sum;
    int low = 0;
    int high = count;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (Element.isBelow(element(start + middle * step), member, orEqual)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The index of an element that is known to be in the leaf. No element is read. */
  static int locate(long leaf, long key, long element) {
    for (int i = keysBelow(leaf, key), count = count(leaf); i < count; i++) {
      if (element(leafSlot(leaf, i)) == element) {
        return i;
      }
    }
    throw new IllegalStateException("An element is missing from its tree");
  }

  // Moving slots.

  /** Replaces {@code removed} slots at {@code index} with room for others, and returns the room. */
  static long splice(long node, int index, int removed, int inserted) {
    int count = count(node);
    long slotBytes = slotBytes(node);
    long room = node + SLOTS + index * slotBytes;
    long tailBytes = (count - index - removed) * slotBytes;
    Memory.copy(room + removed * slotBytes, room + inserted * slotBytes, tailBytes);
    setCount(node, count - removed + inserted);
    return room;
  }

  /** Moves slots between neighbours until the left one has {@code leftCount}. */
  static void shift(long left, long right, int leftCount) {
    int count = count(left);
    if (leftCount < count) {
      move(left, leftCount, right, 0, count - leftCount);
    } else {
      move(right, 0, left, count, leftCount - count);
    }
  }

  private static void move(long source, int from, long target, int to, int slots) {
    int slotBytes = slotBytes(source);
    long room = splice(target, to, 0, slots);
    Memory.copy(slot(source, from, slotBytes), room, (long) slots * slotBytes);
    splice(source, from, slots, 0);
  }
}
