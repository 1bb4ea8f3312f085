package dev.redoubt.server.persistence;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.persistence.RdbInput.Starved;
import dev.redoubt.server.persistence.RdbInput.Word;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.list.End;

/** Reads values into keys, a collection an element at a time. */
final class ValueReader {
  private final RdbInput input;
  private final Word first = new Word();
  private final Word second = new Word();

  /** Of the collection that is being read; 0 between values. */
  private long missingElements;

  private interface ElementReader {
    /** Says whether the element was new. */
    boolean readInto(Entry entry) throws Starved;
  }

  ValueReader(RdbInput input) {
    this.input = input;
  }

  /** After {@link Starved}, call it again for the same key when more bytes have come. */
  void read(int type, Entry entry, long deadline) throws Starved {
    if (missingElements == 0 && entry.exists()) {
      throw new RdbException("it comes twice");
    }
    switch (type) {
      case Rdb.TYPE_STRING -> entry.setString(input.readString(first), deadline);
      case Rdb.TYPE_LIST -> readCollection(entry, deadline, this::readListElement);
      case Rdb.TYPE_SET -> readCollection(entry, deadline, this::readMember);
      case Rdb.TYPE_HASH -> readCollection(entry, deadline, this::readField);
      case Rdb.TYPE_ZSET -> readCollection(entry, deadline, this::readScored);
      default -> throw new RdbException("this type or encoding is not supported");
    }
  }

  void release() {
    first.release();
    second.release();
  }

  private void readCollection(Entry entry, long deadline, ElementReader element) throws Starved {
    if (missingElements == 0) {
      missingElements = input.readLength();
    }
    for (; missingElements > 0; missingElements--) {
      input.commit();
      if (!element.readInto(entry)) {
        throw new RdbException("an element comes twice");
      }
    }
    if (entry.exists() && deadline != Entry.NEVER) {
      entry.setDeadline(deadline);
    }
  }

  private boolean readListElement(Entry entry) throws Starved {
    entry.asList().push(End.TAIL, input.readString(first));
    return true;
  }

  private boolean readMember(Entry entry) throws Starved {
    return entry.asSet().add(input.readString(first));
  }

  private boolean readField(Entry entry) throws Starved {
    return entry.asHash().put(input.readString(first), input.readString(second));
  }

  private boolean readScored(Entry entry) throws Starved {
    Slice member = input.readString(first);
    double score = input.readDouble();
    if (Double.isNaN(score)) {
      throw new RdbException("a score is not a number");
    }
    return Double.isNaN(entry.asSortedSet().put(member, score));
  }
}
