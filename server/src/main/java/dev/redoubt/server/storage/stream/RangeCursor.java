package dev.redoubt.server.storage.stream;

/** Walks the entries between two IDs, in either direction. Adding or removing one ends its life. */
public final class RangeCursor {
  private final Index indexes;
  private final PageCursor entry = new PageCursor();
  private long pages;
  private int pageRank;
  private boolean backwards;
  private boolean ended;
  private StreamId last = StreamId.MAX;

  RangeCursor(Index indexes) {
    this.indexes = indexes;
  }

  RangeCursor open(long pages, StreamId first, StreamId last, boolean backwards) {
    this.pages = pages;
    this.last = last;
    this.backwards = backwards;
    ended = Index.size(pages) == 0;
    if (!ended) {
      pageRank = Math.max(indexes.countUpTo(pages, first) - 1, 0);
      entry.seek(indexes.at(pages, pageRank), first, backwards);
    }
    return this;
  }

  /** Moves to the next entry, if there is one. */
  public boolean next() {
    while (!ended) {
      if (!(backwards ? entry.previous() : entry.next())) {
        turnPage();
      } else if (backwards ? entry.id().isBefore(last) : last.isBefore(entry.id())) {
        ended = true;
      } else if (!entry.isDeleted()) {
        return true;
      }
    }
    return false;
  }

  public PageCursor entry() {
    return entry;
  }

  private void turnPage() {
    pageRank += backwards ? -1 : 1;
    ended = pageRank < 0 || pageRank == Index.size(pages);
    if (!ended) {
      long page = indexes.at(pages, pageRank);
      entry.open(page, backwards ? Page.end(page) : Page.liveStart(page));
    }
  }
}
