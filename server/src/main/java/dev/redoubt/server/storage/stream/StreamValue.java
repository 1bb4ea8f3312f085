package dev.redoubt.server.storage.stream;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.EncodingLimits;
import dev.redoubt.server.storage.memory.Relocation;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A key seen as a stream. Unlike other collections, it stays when it is empty. A missing key reads
 * as an empty stream; {@link #create} and {@link #append} make it, and other writes need it.
 *
 * <pre>
 * | {@link Entries} | index of groups | last ID (16) | greatest deleted ID (16) | ever added (8) |
 * </pre>
 */
public final class StreamValue {
  /** An entry in Redis's format has to fit one string of a snapshot. */
  public static final int MAX_ENTRY_BYTES = 511 * 1024 * 1024;

  /** What Redis's two settings for idempotent producers are in a stream that has none. */
  public static final int IDEMPOTENCE_DEFAULT = 100;

  static final int GROUPS = Entries.HEADER_BYTES;
  private static final int LAST_ID = GROUPS + Index.HEADER_BYTES;
  private static final int MAX_DELETED_ID = LAST_ID + StreamId.BYTES;
  private static final int ADDED = MAX_DELETED_ID + StreamId.BYTES;
  public static final int HEADER_BYTES = ADDED + Long.BYTES;

  private static final long EMPTY_HEADER = Arena.global().allocate(HEADER_BYTES).address();
  private static final int RELEASED_AT_ONCE = 500;

  final Anchor anchor;
  final Index indexes;
  private final EncodingLimits limits;
  private final Entries entries;
  private final Groups groups;
  private final Trimmer trimmer;
  private final RangeCursor range;
  private final PageCursor found = new PageCursor();

  public StreamValue(Anchor anchor, Index indexes, EncodingLimits limits) {
    this.anchor = anchor;
    this.indexes = indexes;
    this.limits = limits;
    entries = new Entries(indexes);
    groups = new Groups(this);
    trimmer = new Trimmer(this, entries);
    range = new RangeCursor(indexes);
  }

  public boolean exists() {
    return anchor.exists();
  }

  /** Does nothing if the key exists. */
  public void create() {
    if (!exists()) {
      Memory.fill(anchor.create(), HEADER_BYTES, 0);
    }
  }

  public long length() {
    return Entries.length(header());
  }

  public int pages() {
    return Index.size(header());
  }

  /** That of the first entry, or {@link StreamId#MIN} if there is none. */
  public StreamId firstId() {
    return Entries.firstId(header());
  }

  /** That of the last entry, or {@link StreamId#MIN} if there is none. */
  public StreamId lastLiveId() {
    return backwards(StreamId.MAX, StreamId.MIN).next() ? range.entry().id() : StreamId.MIN;
  }

  /** What a new entry has to come after. No entry need have it. */
  public StreamId lastId() {
    return StreamId.read(header() + LAST_ID);
  }

  /** Of entries that were deleted one by one, not trimmed. */
  public StreamId maxDeletedId() {
    return StreamId.read(header() + MAX_DELETED_ID);
  }

  public long entriesAdded() {
    return Memory.getLong(header() + ADDED);
  }

  public Groups groups() {
    return groups;
  }

  /** The entries from one ID to another, both included. A stream has one such cursor. */
  public RangeCursor forwards(StreamId low, StreamId high) {
    return range.open(header(), low, high, false);
  }

  public RangeCursor backwards(StreamId high, StreamId low) {
    return range.open(header(), high, low, true);
  }

  /** Valid until the next search, or until entries change. */
  public @Nullable PageCursor find(StreamId id) {
    long page = indexes.floor(header(), id);
    if (page == 0) {
      return null;
    }
    found.seek(page, id, false);
    return found.next() && !found.isDeleted() && found.id().equals(id) ? found : null;
  }

  /** Stands before the first entry of a page. Valid as long as what {@link #find} gives. */
  public PageCursor page(int rank) {
    long page = indexes.at(header(), rank);
    return found.open(page, Page.start(page));
  }

  /** The ID that a page began with, which stays even if that entry is deleted. */
  public StreamId pageStart(int rank) {
    return Page.firstId(indexes.at(header(), rank));
  }

  public int pagesBefore(StreamId id) {
    return indexes.countBefore(header(), id);
  }

  /** {@code id} comes after {@link #lastId}, and {@code words} are fields and values in turn. */
  public void append(StreamId id, List<Slice> words) {
    long page = Entries.lastPage(header());
    add(id, words, page == 0 || !PageWriter.hasRoom(page, words, limits));
  }

  /**
   * Appends an entry as it was saved: after every live one, and after the first of its page. {@link
   * #endRestoredPage} follows the last of each page.
   */
  public void restore(StreamId id, List<Slice> words, boolean beginsPage, boolean deleted) {
    // Redis keeps deleted entries even when XSETID has given their IDs out again.
    entries.forgetAfter(header(), id.previous());
    long entry = add(id, words, beginsPage);
    if (deleted) {
      Entries.markDeleted(header(), Entries.lastPage(header()), entry);
    }
  }

  public void endRestoredPage() {
    entries.settle(header(), Entries.lastPage(header()));
  }

  private long add(StreamId id, List<Slice> words, boolean inNewPage) {
    create();
    anchor.beforeAppend();
    long header = header();
    id.write(header + LAST_ID);
    Memory.putLong(header + ADDED, entriesAdded() + 1);
    return entries.append(header, id, words, inNewPage);
  }

  /** Says whether there was such an entry. */
  public boolean delete(StreamId id) {
    if (find(id) == null) {
      return false;
    }
    anchor.beforeDeleting(id);
    Entries.markDeleted(header(), found.page(), found.entry());
    entries.settle(header(), found.page());
    if (maxDeletedId().isBefore(id)) {
      id.write(header() + MAX_DELETED_ID);
    }
    return true;
  }

  /**
   * Returns an ID up to which it removed all that it might, or null if it removed nothing. {@code
   * onDropped} hears of each that a group had pending and has no more.
   */
  public @Nullable StreamId trim(Trim trim, BiConsumer<Group, StreamId> onDropped) {
    return trimmer.trim(trim, onDropped);
  }

  /** No entry comes after {@code lastId}. */
  public void setHistory(StreamId lastId, StreamId maxDeletedId, long entriesAdded) {
    anchor.beforeBookkeeping();
    entries.forgetAfter(header(), lastId);
    lastId.write(header() + LAST_ID);
    maxDeletedId.write(header() + MAX_DELETED_ID);
    Memory.putLong(header() + ADDED, entriesAdded);
  }

  /** Frees a bounded part of the stream, and says whether nothing is left but its header. */
  public boolean releaseSome() {
    for (int i = 0; i < RELEASED_AT_ONCE; i++) {
      if (pages() > 0) {
        entries.removePage(header(), Entries.lastPage(header()));
      } else if (!groups.releaseOne()) {
        return true;
      }
    }
    return false;
  }

  /** Gives a byte-for-byte copy of {@code original}'s header entries and groups of its own. */
  public void copy(StreamValue original) {
    Memory.fill(header(), LAST_ID, 0);
    entries.copy(original.header(), header());
    groups.copy(original.groups);
  }

  public boolean relocate(Relocation relocation) {
    return relocation.inTurn(
        () -> Entries.relocate(header(), relocation), () -> groups.relocate(relocation));
  }

  /**
   * The memory that a stream owns beyond its header. Groups and consumers differ too much to be
   * sampled.
   */
  public static long footprintBytes(long header, long samples) {
    return Index.footprintBytes(header, samples, Page::footprintBytes)
        + Index.footprintBytes(
            header + GROUPS,
            Long.MAX_VALUE,
            key -> Group.footprintBytes(key - Group.NAME, samples));
  }

  long header() {
    return exists() ? anchor.header() : EMPTY_HEADER;
  }
}
