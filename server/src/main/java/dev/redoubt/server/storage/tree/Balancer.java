package dev.redoubt.server.storage.tree;

import dev.redoubt.server.storage.memory.Allocator;

/** Keeps every node but the root between a third full and one slot short of full. */
final class Balancer {
  /** A neighbour with less than this fraction free is not worth spilling into. */
  private static final int SPILL_FRACTION = 12;

  private Balancer() {}

  static boolean isFull(long node) {
    return room(node) == 0;
  }

  static boolean isSparse(long node) {
    return Node.count(node) * 3 <= Node.capacity(node);
  }

  /** Splits a full root under a new one, which it returns. */
  static long raise(Allocator allocator, long root) {
    long parent = Node.create(allocator, Node.bytes(root), Node.BRANCH_SLOT_BYTES);
    Node.setChild(Node.splice(parent, 0, 0, 1), root);
    relieve(allocator, parent, 0);
    return parent;
  }

  /**
   * Makes room in a full child. Spilling into a neighbour before splitting leaves nodes about 85%
   * full, where splitting alone gives 69% for random scores and 50% for rising ones.
   */
  static void relieve(Allocator allocator, long parent, int index) {
    if (canSpillInto(parent, index - 1)) {
      level(parent, index - 1);
      return;
    }
    if (!canSpillInto(parent, index + 1)) {
      long child = Node.child(parent, index);
      long sibling = Node.create(allocator, Node.bytes(child), Node.slotBytes(child));
      Node.setChild(Node.splice(parent, index + 1, 0, 1), sibling);
    }
    level(parent, index);
  }

  /** Merges a sparse or empty child with a neighbour, or tops it up from there. */
  static void replenish(Allocator allocator, long parent, int index) {
    int first = Math.max(index - 1, 0);
    long left = Node.child(parent, first);
    long right = Node.child(parent, first + 1);
    if (Node.count(right) >= room(left)) {
      level(parent, first);
      return;
    }
    Node.shift(left, right, Node.count(left) + Node.count(right));
    Node.free(allocator, right);
    Node.splice(parent, first + 1, 1, 0);
    describe(parent, first);
  }

  private static boolean canSpillInto(long parent, int index) {
    if (index < 0 || index == Node.count(parent)) {
      return false;
    }
    long neighbour = Node.child(parent, index);
    return room(neighbour) >= Math.max(2, Node.capacity(neighbour) / SPILL_FRACTION);
  }

  /** Shares the slots of a child and the next one evenly. */
  private static void level(long parent, int first) {
    long left = Node.child(parent, first);
    long right = Node.child(parent, first + 1);
    Node.shift(left, right, (Node.count(left) + Node.count(right)) / 2);
    describe(parent, first);
    describe(parent, first + 1);
  }

  private static void describe(long parent, int index) {
    long slot = Node.branchSlot(parent, index);
    long child = Node.child(slot);
    Node.describe(slot, child, Node.elementsUnder(child));
  }

  private static int room(long node) {
    return Node.capacity(node) - Node.count(node);
  }
}
