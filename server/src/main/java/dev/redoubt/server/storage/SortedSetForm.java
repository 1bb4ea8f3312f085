package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.tree.Element;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/** What {@link SortedSetValue} needs of an encoding. Each row is an {@link Element}. */
sealed interface SortedSetForm extends MemberRows permits PackedSortedSet, IndexedSortedSet {
  /** -1 if the member is missing. */
  int rank(Slice member);

  int countBelow(double score, boolean orEqual);

  int countBelow(Slice member, boolean orEqual);

  /** Comes before reading by rank and {@link #random}, and again after each write. */
  void rewind();

  long elementAt(int rank);

  default double scoreAt(int rank) {
    return Element.score(elementAt(rank));
  }

  /** The member is not in the set. */
  void insert(Slice member, double score);

  void rescore(long element, Slice member, double score);

  /** The range is not empty, and the set has other elements. */
  void removeRange(int from, int to);

  /** In order. */
  @Override
  default void forEach(LongConsumer visitor) {
    rewind();
    for (int rank = 0, size = (int) size(); rank < size; rank++) {
      visitor.accept(elementAt(rank));
    }
  }

  @Override
  default long list(long position, int count, MemberBatch batch) {
    if (position == 0) {
      rewind();
    }
    int end = (int) Math.min(position + count, size());
    for (int rank = (int) position; rank < end; rank++) {
      batch.add(elementAt(rank));
    }
    return end < size() ? end : 0;
  }

  @Override
  default long random(RandomGenerator random) {
    return elementAt(random.nextInt((int) size()));
  }
}
