package dev.redoubt.server.storage.stream;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Carries out a {@link Trim}, a page at a time. */
final class Trimmer {
  private final StreamValue stream;
  private final Entries entries;
  private final PageCursor cursor = new PageCursor();

  Trimmer(StreamValue stream, Entries entries) {
    this.stream = stream;
    this.entries = entries;
  }

  /** Returns an ID up to which it removed all that it might, or null if it removed nothing. */
  @Nullable StreamId trim(Trim trim, BiConsumer<Group, StreamId> onDropped) {
    long header = stream.header();
    long lengthBefore = stream.length();
    StreamId reached = null;
    for (int keptPages = 0; keptPages < Index.size(header); ) {
      long page = stream.indexes.at(header, keptPages);
      int live = Page.live(page);
      boolean whole = trim.takes(Page.lastId(page), stream.length() - live + 1);
      boolean overLimit = trim.limit() > 0 && lengthBefore - stream.length() + live > trim.limit();
      boolean ignoresGroups = trim.references() == References.KEEPREF;
      if (overLimit || (trim.approximate() && ignoresGroups && !whole)) {
        break;
      }
      if (whole && ignoresGroups) {
        reached = Page.lastId(page);
        stream.anchor.beforeDeleting(reached);
        entries.removePage(header, page);
        continue;
      }
      StreamId last = trimInside(header, page, trim, onDropped);
      keptPages += Page.live(page) > 0 ? 1 : 0;
      if (last != null) {
        reached = last;
        entries.settle(header, page);
      }
      if (!whole) {
        break;
      }
    }
    return reached;
  }

  private @Nullable StreamId trimInside(
      long header, long page, Trim trim, BiConsumer<Group, StreamId> onDropped) {
    StreamId last = null;
    cursor.open(page, Page.liveStart(page));
    while (cursor.next() && trim.takes(cursor.id(), stream.length())) {
      if (!cursor.isDeleted() && stream.groups().letGo(cursor.id(), trim.references(), onDropped)) {
        stream.anchor.beforeDeleting(cursor.id());
        Entries.markDeleted(header, page, cursor.entry());
        last = cursor.id();
      }
    }
    return last;
  }
}
