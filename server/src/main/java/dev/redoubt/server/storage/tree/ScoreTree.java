package dev.redoubt.server.storage.tree;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Ranking;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Allocator;
import dev.redoubt.server.storage.memory.Estimate;
import dev.redoubt.server.storage.memory.Relocation;
import dev.redoubt.server.storage.memory.SizeClasses;
import java.util.function.LongUnaryOperator;

/**
 * Orders {@link Element}s by score, then by member, and finds them by rank. The tree holds their
 * addresses and the caller owns them. A tree is {@link #HEADER_BYTES} that may lie anywhere and be
 * moved.
 *
 * <p>It is a B+ tree whose branches count the elements under each child. A skip list misses the
 * cache at each of some twenty steps through a million elements; here there are four steps, the
 * first two stay cached, and scores lie in the nodes, so a member is read only to break a tie. An
 * element costs about 17 bytes. Nodes know neither parent nor neighbour: finding the next leaf from
 * the root is cheap once in sixty elements, and leaves no links to mend.
 */
public final class ScoreTree {
  public static final int HEADER_BYTES = Long.BYTES;

  /** Room for 72 elements in a leaf, or 42 children in a branch. */
  public static final int USUAL_NODE_BYTES = 1024;

  /** Room for four children, so that each half of a split branch has two. */
  public static final int MIN_NODE_BYTES = 104;

  private static final int NODES_RELEASED_AT_ONCE = 500;

  private ScoreTree() {}

  public static void create(Allocator allocator, long tree, int nodeBytes) {
    setRoot(tree, Node.create(allocator, nodeBytes, Node.LEAF_SLOT_BYTES));
  }

  /** Adds an element whose member, given again as {@code member}, is not in the tree. */
  public static void insert(Allocator allocator, long tree, long element, Slice member) {
    insertUnder(allocator, root(tree), keyOf(element), element, member);
    splitRootIfFull(allocator, tree);
  }

  private static void insertUnder(
      Allocator allocator, long node, long key, long element, Slice member) {
    int before = Node.slotsUpTo(node, key, member);
    if (Node.isLeaf(node)) {
      fillSlot(Node.splice(node, before, 0, 1), key, element);
    } else {
      insertUnder(allocator, Node.child(node, lastOf(before)), key, element, member);
      noteGrowth(allocator, node, lastOf(before), 1);
    }
  }

  /** Adds the first {@code count} of some elements that are in order, and after all others. */
  public static void append(Allocator allocator, long tree, long[] elements, int count) {
    for (int next = 0; next < count; ) {
      next += appendUnder(allocator, root(tree), elements, next, count);
      splitRootIfFull(allocator, tree);
    }
  }

  /** Takes as many as the last leaf has room for, and counts them. */
  private static int appendUnder(
      Allocator allocator, long node, long[] elements, int from, int to) {
    int slots = Node.count(node);
    if (!Node.isLeaf(node)) {
      int taken = appendUnder(allocator, Node.child(node, slots - 1), elements, from, to);
      noteGrowth(allocator, node, slots - 1, taken);
      return taken;
    }
    int taken = Math.min(to - from, Node.capacity(node) - slots);
    for (int i = 0; i < taken; i++) {
      fillSlot(Node.leafSlot(node, slots + i), keyOf(elements[from + i]), elements[from + i]);
    }
    Node.setCount(node, slots + taken);
    return taken;
  }

  private static void fillSlot(long slot, long key, long element) {
    Node.setKey(slot, key);
    Node.setElement(slot, element);
  }

  private static void noteGrowth(Allocator allocator, long branch, int index, int elements) {
    long slot = Node.branchSlot(branch, index);
    long child = Node.child(slot);
    Node.describe(slot, child, Node.weight(slot) + elements);
    if (Balancer.isFull(child)) {
      Balancer.relieve(allocator, branch, index);
    }
  }

  private static void splitRootIfFull(Allocator allocator, long tree) {
    if (Balancer.isFull(root(tree))) {
      setRoot(tree, Balancer.raise(allocator, root(tree)));
    }
  }

  /** Forgets an element that is in the tree, with the score that it was inserted with. */
  public static void remove(Allocator allocator, long tree, long element, Slice member) {
    removeUnder(allocator, root(tree), keyOf(element), element, member);
    dropRootIfIdle(allocator, tree);
  }

  private static void removeUnder(
      Allocator allocator, long node, long key, long element, Slice member) {
    if (Node.isLeaf(node)) {
      Node.splice(node, Node.locate(node, key, element), 1, 0);
      return;
    }
    int index = lastOf(Node.slotsUpTo(node, key, member));
    removeUnder(allocator, Node.child(node, index), key, element, member);
    noteLoss(allocator, node, index, 1);
  }

  /** Forgets the elements from one rank up to another, without reading any. */
  public static void removeRange(Allocator allocator, long tree, int from, int to) {
    for (int left = to - from; left > 0; ) {
      left -= cutUnder(allocator, root(tree), from, left);
      dropRootIfIdle(allocator, tree);
    }
  }

  /** Takes as many as lie in one leaf, and counts them. */
  private static int cutUnder(Allocator allocator, long node, int rank, int wanted) {
    if (Node.isLeaf(node)) {
      int taken = Math.min(wanted, Node.count(node) - rank);
      Node.splice(node, rank, taken, 0);
      return taken;
    }
    int index = 0;
    int ahead = rank;
    for (int weight; ahead >= (weight = Node.weight(Node.branchSlot(node, index))); index++) {
      ahead -= weight;
    }
    int taken = cutUnder(allocator, Node.child(node, index), ahead, wanted);
    noteLoss(allocator, node, index, taken);
    return taken;
  }

  private static void noteLoss(Allocator allocator, long branch, int index, int elements) {
    long slot = Node.branchSlot(branch, index);
    long child = Node.child(slot);
    if (Balancer.isSparse(child)) {
      Balancer.replenish(allocator, branch, index);
    } else {
      Node.describe(slot, child, Node.weight(slot) - elements);
    }
  }

  private static void dropRootIfIdle(Allocator allocator, long tree) {
    long root = root(tree);
    if (!Node.isLeaf(root) && Node.count(root) == 1) {
      setRoot(tree, Node.child(root, 0));
      Node.free(allocator, root);
    }
  }

  /** How many elements come before one that is in the tree. */
  public static int rank(long tree, long element, Slice member) {
    long key = keyOf(element);
    int rank = 0;
    long node = root(tree);
    while (!Node.isLeaf(node)) {
      int index = lastOf(Node.slotsUpTo(node, key, member));
      rank += Node.weightBefore(node, index);
      node = Node.child(node, index);
    }
    return rank + Node.locate(node, key, element);
  }

  /** How many elements have a lower score, or with {@code orEqual} no higher one. */
  public static int countBelow(long tree, double score, boolean orEqual) {
    long key = Ranking.rankOf(score) + (orEqual ? 1 : 0);
    int rank = 0;
    for (long node = root(tree); ; ) {
      int below = Node.keysBelow(node, key);
      if (Node.isLeaf(node)) {
        return rank + below;
      }
      rank += Node.weightBefore(node, lastOf(below));
      node = Node.child(node, lastOf(below));
    }
  }

  /** The same by member, in a tree whose members are in order. */
  public static int countBelow(long tree, Slice member, boolean orEqual) {
    int rank = 0;
    for (long node = root(tree); ; ) {
      int below = Node.searchMembers(node, 0, Node.count(node), member, orEqual);
      if (Node.isLeaf(node)) {
        return rank + below;
      }
      rank += Node.weightBefore(node, lastOf(below));
      node = Node.child(node, lastOf(below));
    }
  }

  /** The memory of the nodes, without the elements, judged by about {@code samples} branches. */
  public static long footprintBytes(long tree, long samples) {
    long root = root(tree);
    long nodes = nodesFrom(root, Node.elementsUnder(root), samples);
    return nodes * SizeClasses.roundUp(Node.bytes(root)); // A tree's nodes all have one size.
  }

  private static long nodesFrom(long node, int elements, long samples) {
    if (Node.isLeaf(node)) {
      return 1;
    }
    int count = Node.count(node);
    if (Node.isLeaf(Node.child(node, 0))) {
      return 1L + count;
    }
    Estimate children = new Estimate(samples);
    long samplesEach = Math.ceilDiv(samples, count);
    for (int i = 0; i < count && children.wantsMore(); i++) {
      long slot = Node.branchSlot(node, i);
      int weight = Node.weight(slot);
      children.add(nodesFrom(Node.child(slot), weight, samplesEach), weight);
    }
    return 1 + children.amountOf(elements);
  }

  /** How many elements come no later than this score and member, which need not be in the tree. */
  public static int countUpTo(long tree, double score, Slice member) {
    int rank = 0;
    for (long node = root(tree); ; ) {
      int upTo = Node.slotsUpTo(node, Ranking.rankOf(score), member);
      if (Node.isLeaf(node)) {
        return rank + upTo;
      }
      rank += Node.weightBefore(node, lastOf(upTo));
      node = Node.child(node, lastOf(upTo));
    }
  }

  /** The last of those elements, or 0 if there is none. */
  public static long floor(long tree, double score, Slice member) {
    for (long node = root(tree); ; ) {
      int upTo = Node.slotsUpTo(node, Ranking.rankOf(score), member);
      if (Node.isLeaf(node)) {
        return upTo == 0 ? 0 : Node.element(Node.leafSlot(node, upTo - 1));
      }
      node = Node.child(node, lastOf(upTo));
    }
  }

  /** Of a tree that is not empty. */
  public static long last(long tree) {
    long node = root(tree);
    while (!Node.isLeaf(node)) {
      node = Node.child(node, Node.count(node) - 1);
    }
    return Node.element(Node.leafSlot(node, Node.count(node) - 1));
  }

  /** Turns a byte-for-byte copy of a header into a tree of its own, over copies of the elements. */
  public static void duplicate(Allocator allocator, long tree, LongUnaryOperator copyOf) {
    setRoot(tree, duplicateNode(allocator, root(tree), copyOf));
  }

  private static long duplicateNode(Allocator allocator, long original, LongUnaryOperator copyOf) {
    long node = allocator.duplicate(original, Node.bytes(original));
    for (int i = 0; i < Node.count(node); i++) {
      if (Node.isLeaf(node)) {
        long slot = Node.leafSlot(node, i);
        Node.setElement(slot, copyOf.applyAsLong(Node.element(slot)));
      } else {
        long slot = Node.branchSlot(node, i);
        long child = duplicateNode(allocator, Node.child(slot), copyOf);
        Node.setChild(slot, child);
        Node.describe(slot, child, Node.weight(slot));
      }
    }
    return node;
  }

  /**
   * Takes the walk to the nodes of a tree that has {@code size} elements, and lets {@code
   * moveElement} move each of those. It must not search this tree.
   */
  public static boolean relocate(
      long tree, long size, Relocation relocation, LongUnaryOperator moveElement) {
    return relocation.loop(
        size,
        rank -> {
          setRoot(tree, relocation.move(root(tree), Node::bytes));
          return relocateLeaf(root(tree), (int) rank, relocation, moveElement);
        });
  }

  /** Covers the way to the leaf that holds {@code rank}, and returns the first rank after it. */
  private static int relocateLeaf(
      long node, int rank, Relocation relocation, LongUnaryOperator moveElement) {
    if (Node.isLeaf(node)) {
      for (int i = 0; i < Node.count(node); i++) {
        long slot = Node.leafSlot(node, i);
        Node.setElement(slot, moveElement.applyAsLong(Node.element(slot)));
      }
      relocation.spend(Node.count(node));
      return Node.count(node);
    }
    int before = 0;
    long slot = Node.branchSlot(node, 0);
    for (; rank >= before + Node.weight(slot); slot += Node.BRANCH_SLOT_BYTES) {
      before += Node.weight(slot);
    }
    long child = relocation.move(Node.child(slot), Node::bytes);
    Node.setChild(slot, child);
    int next = before + relocateLeaf(child, rank - before, relocation, moveElement);
    Node.describe(slot, child, Node.weight(slot));
    return next;
  }

  /**
   * Frees some nodes, reading no element, and says whether none is left. After the first call the
   * tree is good for nothing but further calls.
   */
  public static boolean releaseSome(Allocator allocator, long tree) {
    for (int i = 0; i < NODES_RELEASED_AT_ONCE && root(tree) != 0; i++) {
      releaseLastNode(allocator, tree);
    }
    return root(tree) == 0;
  }

  private static void releaseLastNode(Allocator allocator, long tree) {
    long parent = 0;
    long node = root(tree);
    while (!Node.isLeaf(node) && Node.count(node) > 0) {
      parent = node;
      node = Node.child(parent, Node.count(parent) - 1);
    }
    Node.free(allocator, node);
    if (parent == 0) {
      setRoot(tree, 0);
    } else {
      Node.setCount(parent, Node.count(parent) - 1);
    }
  }

  static long root(long tree) {
    return Memory.getLong(tree);
  }

  private static void setRoot(long tree, long node) {
    Memory.putLong(tree, node);
  }

  private static long keyOf(long element) {
    return Ranking.rankOf(Element.score(element));
  }

  /** The child to enter when this many slots come before the place that is sought. */
  private static int lastOf(int slots) {
    return Math.max(slots - 1, 0);
  }
}
