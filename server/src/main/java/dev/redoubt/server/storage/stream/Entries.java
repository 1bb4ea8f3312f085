package dev.redoubt.server.storage.stream;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Relocation;
import java.util.List;

/**
 * The entries of a stream, in {@link Page}s under an index. Every page has a live entry.
 *
 * <pre>
 * | index of pages | last page (8) | live entries (8) | first live ID (16) |
 * </pre>
 *
 * <p>A list's chain of pages would not do: an entry is sought by its ID, anywhere in the stream.
 */
final class Entries {
  private static final int LAST_PAGE = Index.HEADER_BYTES;
  private static final int LENGTH = LAST_PAGE + Long.BYTES;
  private static final int FIRST_ID = LENGTH + Long.BYTES;
  static final int HEADER_BYTES = FIRST_ID + StreamId.BYTES;

  private static final int FIRST_CAPACITY_BYTES = 64;

  /** A page is expected to grow as large as the one before it, up to this. */
  private static final int MAX_EXPECTED_BYTES = 8192;

  private final Index indexes;
  private final PageCursor cursor = new PageCursor();

  Entries(Index indexes) {
    this.indexes = indexes;
  }

  static long length(long header) {
    return Memory.getLong(header + LENGTH);
  }

  /** {@link StreamId#MIN} if there is no entry. */
  static StreamId firstId(long header) {
    return StreamId.read(header + FIRST_ID);
  }

  /** 0 if there is no entry. */
  static long lastPage(long header) {
    return Memory.getLong(header + LAST_PAGE);
  }

  /** Adds an entry to the last page or a new one, and returns its address. */
  long append(long header, StreamId id, List<Slice> words, boolean inNewPage) {
    long page = inNewPage ? addPage(header, id) : lastPage(header);
    if (length(header) == 0) {
      id.write(header + FIRST_ID);
    }
    addLength(header, 1);
    return PageWriter.append(indexes.allocator, page, id, words);
  }

  private long addPage(long header, StreamId firstId) {
    long last = lastPage(header);
    int capacity = FIRST_CAPACITY_BYTES;
    if (last != 0) {
      Page.seal(indexes.allocator, last);
      capacity = Math.min(Page.length(last), MAX_EXPECTED_BYTES);
    }
    return link(header, Page.create(indexes, firstId, capacity));
  }

  private long link(long header, long page) {
    indexes.add(header, page);
    Memory.putLong(header + LAST_PAGE, page);
    return page;
  }

  /** Flags an entry. {@link #settle} follows when the last of its page has been flagged. */
  static void markDeleted(long header, long page, long entry) {
    Page.markDeleted(page, entry);
    addLength(header, -1);
  }

  void settle(long header, long page) {
    if (Page.live(page) == 0) {
      removePage(header, page);
      return;
    }
    StreamId first = firstLive(page).id();
    Page.setLiveStart(page, cursor.entry());
    if (!firstId(header).isBefore(Page.firstId(page))) {
      first.write(header + FIRST_ID);
    }
  }

  void removePage(long header, long page) {
    addLength(header, -Page.live(page));
    indexes.remove(header, page);
    Page.free(indexes.allocator, page);
    int pages = Index.size(header);
    Memory.putLong(header + LAST_PAGE, pages == 0 ? 0 : indexes.at(header, pages - 1));
    StreamId first = pages == 0 ? StreamId.MIN : firstLive(indexes.at(header, 0)).id();
    first.write(header + FIRST_ID);
  }

  /** Makes the IDs after {@code id}, of which none is live, free to be used again. */
  void forgetAfter(long header, StreamId id) {
    long page = lastPage(header);
    if (page != 0 && id.isBefore(Page.lastId(page))) {
      long end = Page.end(page);
      int count = 0;
      for (cursor.open(page, end); cursor.previous() && id.isBefore(cursor.id()); count++) {
        end = cursor.entry();
      }
      Page.truncate(page, end, count, cursor.id());
    }
  }

  /** Gives an empty header copies of the entries of another. */
  void copy(long original, long header) {
    for (int rank = 0; rank < Index.size(original); rank++) {
      link(header, Page.duplicate(indexes.allocator, indexes.at(original, rank)));
    }
    addLength(header, length(original));
    firstId(original).write(header + FIRST_ID);
  }

  static boolean relocate(long header, Relocation relocation) {
    return Index.relocate(
        header,
        relocation,
        page -> {
          long moved = Page.relocate(page, relocation);
          if (page == lastPage(header)) {
            Memory.putLong(header + LAST_PAGE, moved);
          }
          return moved;
        });
  }

  private PageCursor firstLive(long page) {
    cursor.open(page, Page.liveStart(page));
    do {
      cursor.next();
    } while (cursor.isDeleted());
    return cursor;
  }

  private static void addLength(long header, long amount) {
    Memory.putLong(header + LENGTH, length(header) + amount);
  }
}
