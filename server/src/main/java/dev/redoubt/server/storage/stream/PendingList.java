package dev.redoubt.server.storage.stream;

/** The pending entries of a group or of one consumer, in the order of their IDs. */
public final class PendingList {
  private final Index indexes;
  private final long index;

  PendingList(Index indexes, long index) {
    this.indexes = indexes;
    this.index = index;
  }

  public int size() {
    return Index.size(index);
  }

  public Pending at(int rank) {
    return new Pending(indexes.at(index, rank));
  }

  public int countBefore(StreamId id) {
    return indexes.countBefore(index, id);
  }

  public int countUpTo(StreamId id) {
    return indexes.countUpTo(index, id);
  }
}
