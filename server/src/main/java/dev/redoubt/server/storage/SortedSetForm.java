package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.tree.Element;

/** What {@link SortedSetValue} needs of an encoding. Elements are {@link Element} addresses. */
sealed interface SortedSetForm permits PackedSortedSet, IndexedSortedSet {
  int size();

  /** The element with this member, or 0. */
  long find(Slice member);

  /** -1 if the member is missing. */
  int rank(Slice member);

  int countBelow(double score, boolean orEqual);

  int countBelow(Slice member, boolean orEqual);

  /** Comes before {@link #elementAt}, and again after each write. */
  void rewind();

  long elementAt(int rank);

  /** The member is not in the set. */
  void insert(Slice member, double score);

  void rescore(long element, Slice member, double score);

  /** The set has other elements. */
  void remove(long element, Slice member);

  /** The range is not empty, and the set has other elements. */
  void removeRange(int from, int to);
}
