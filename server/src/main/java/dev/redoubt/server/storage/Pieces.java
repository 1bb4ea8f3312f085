package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.stream.PageCursor;

/** Gets a large value, as it was at a {@link Snapshot}'s moment, a piece at a time. */
public interface Pieces {
  /** The next bytes of a string. */
  void bytes(Slice bytes);

  /** The next element of a list, or any member of a set. */
  void element(Slice element);

  /** Any field of a hash, expired or not. */
  void field(Slice field, Slice value, long deadline);

  /** Any member of a sorted set. */
  void scored(Slice member, double score);

  /** The next page of a stream. The last page does not come, since it is still being filled. */
  void page(PageCursor page);

  void end();
}
