package dev.redoubt.server.storage.tree;

import dev.redoubt.bytes.Ranking;

/**
 * Finds the elements of a {@link ScoreTree} by rank. It remembers its leaf, so a walk in either
 * direction rarely starts from the root. Open it again after the tree has changed.
 */
public final class TreeCursor {
  private long root;
  private long leaf;
  private int firstRank;
  private int endRank;

  public void open(long tree) {
    root = ScoreTree.root(tree);
    endRank = 0;
  }

  /** {@code rank} is less than the number of elements. */
  public long elementAt(int rank) {
    return Node.element(slotAt(rank));
  }

  /** Reads the element only for the sign of a zero, and so rarely misses the cache. */
  public double scoreAt(int rank) {
    long slot = slotAt(rank);
    long key = Node.key(slot);
    return key == 0 ? Element.score(Node.element(slot)) : Ranking.numberOf(key);
  }

  private long slotAt(int rank) {
    if (rank < firstRank || rank >= endRank) {
      descend(rank);
    }
    return Node.leafSlot(leaf, rank - firstRank);
  }

  private void descend(int rank) {
    long node = root;
    int ahead = rank;
    while (!Node.isLeaf(node)) {
      long slot = Node.branchSlot(node, 0);
      for (int weight; ahead >= (weight = Node.weight(slot)); slot += Node.BRANCH_SLOT_BYTES) {
        ahead -= weight;
      }
      node = Node.child(slot);
    }
    leaf = node;
    firstRank = rank - ahead;
    endRank = firstRank + Node.count(node);
  }
}
