package dev.redoubt.server.storage.stream;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.list.Element;
import dev.redoubt.server.storage.memory.Blob;

/**
 * Walks the entries of one {@link Page}, deleted ones included. It stands between two entries, and
 * tells of the one that it last stepped over.
 */
public final class PageCursor {
  private final Slice view = new Slice();
  private long page;
  private long position;
  private long entry;
  private int flags;
  private long millis;
  private long sequence;
  private long afterId;
  private long nextField;
  private long nextValue;

  PageCursor() {}

  /** Stands at an entry's address, or at the page's end. */
  PageCursor open(long page, long position) {
    this.page = page;
    this.position = position;
    return this;
  }

  /** Stands after the entries that come before {@code id}, and after {@code id} if {@code past}. */
  void seek(long page, StreamId id, boolean past) {
    int passed = past ? 1 : 0;
    if (isNearerTheEnd(id, Page.firstId(page), Page.lastId(page))) {
      open(page, Page.end(page));
      while (previous()) {
        if (id().compareTo(id) < passed) {
          position = Element.after(entry);
          return;
        }
      }
    } else {
      open(page, Page.liveStart(page));
      while (next()) {
        if (id().compareTo(id) >= passed) {
          position = entry;
          return;
        }
      }
    }
  }

  private static boolean isNearerTheEnd(StreamId id, StreamId first, StreamId last) {
    if (id.isBefore(first) || last.isBefore(id)) {
      return last.isBefore(id);
    }
    return first.millis() == last.millis()
        ? last.sequence() - id.sequence() < id.sequence() - first.sequence()
        : last.millis() - id.millis() < id.millis() - first.millis();
  }

  public boolean next() {
    if (position == Page.end(page)) {
      return false;
    }
    decode(position);
    position = Element.after(position);
    return true;
  }

  /** Stops short of the deleted entries at the page's start. */
  boolean previous() {
    if (position <= Page.liveStart(page)) {
      return false;
    }
    position = Element.before(position);
    decode(position);
    return true;
  }

  private void decode(long address) {
    entry = address;
    long at = Page.body(address);
    flags = Memory.getByte(at++);
    long laterMillis = Varint.read(at);
    at += Varint.size(laterMillis);
    long storedSequence = Varint.read(at);
    afterId = at + Varint.size(storedSequence);
    StreamId first = Page.firstId(page);
    millis = first.millis() + laterMillis;
    sequence = laterMillis == 0 ? first.sequence() + storedSequence : storedSequence;
  }

  public StreamId id() {
    return new StreamId(millis, sequence);
  }

  public boolean isDeleted() {
    return (flags & Page.DELETED_FLAG) != 0;
  }

  /** Whether its fields are left out, being those of the page's first entry. */
  public boolean sharesFields() {
    return (flags & Page.SHARES_FIELDS_FLAG) != 0;
  }

  /** Goes to the entry's first field and value, and says how many fields it has. */
  public int beginFields() {
    long at = sharesFields() ? Page.sharedFields(page) : afterId;
    int count = (int) Varint.read(at);
    nextField = at + Varint.size(count);
    nextValue = sharesFields() ? afterId : nextField;
    for (int i = 0; !sharesFields() && i < count; i++) {
      nextValue = Blob.end(nextValue);
    }
    return count;
  }

  /** Valid until the next field or value is read. */
  public Slice nextField() {
    Blob.read(nextField, view);
    nextField = view.address() + view.length();
    return view;
  }

  /** Valid until the next field or value is read. */
  public Slice nextValue() {
    Blob.read(nextValue, view);
    nextValue = view.address() + view.length();
    return view;
  }

  public int liveInPage() {
    return Page.live(page);
  }

  public int deletedInPage() {
    return Page.deleted(page);
  }

  long page() {
    return page;
  }

  long entry() {
    return entry;
  }
}
