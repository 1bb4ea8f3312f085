package dev.redoubt.server.storage;

import dev.redoubt.server.storage.stream.StreamId;
import dev.redoubt.server.storage.stream.StreamValue;

/**
 * Saves the full pages of a stream in order. Adding entries and reading in groups leave those
 * alone, and a deletion first has them saved up to its own.
 */
final class StreamSave extends PiecewiseSave {
  private int pagesLeft;

  /** What the next page begins with. Its rank changes as earlier ones are trimmed. */
  private StreamId next;

  StreamSave(Entry entry, Pieces pieces) {
    super(entry, pieces);
    pagesLeft = entry.asStream().pages() - 1;
    next = entry.asStream().pageStart(0);
  }

  void beforeDeleting(StreamId id) {
    while (!id.isBefore(next) && saveNext()) {}
  }

  @Override
  boolean saveNext() {
    if (pagesLeft == 0) {
      return false;
    }
    StreamValue stream = live().asStream();
    int rank = stream.pagesBefore(next);
    pieces.page(stream.page(rank));
    next = stream.pageStart(rank + 1);
    pagesLeft--;
    return true;
  }
}
