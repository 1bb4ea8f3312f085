package dev.redoubt.server.persistence;

import dev.redoubt.server.storage.stream.Group;
import dev.redoubt.server.storage.stream.PageCursor;
import dev.redoubt.server.storage.stream.Pending;
import dev.redoubt.server.storage.stream.PendingList;
import dev.redoubt.server.storage.stream.StreamConsumer;
import dev.redoubt.server.storage.stream.StreamId;
import dev.redoubt.server.storage.stream.StreamValue;
import java.util.function.IntFunction;

/** Writes a stream in {@link StreamFormat}. */
final class StreamWriter {
  private final RdbOutput output;

  StreamWriter(RdbOutput output) {
    this.output = output;
  }

  /** The type that Valkey and older Redis open too, unless it cannot say what the stream holds. */
  static int typeOf(StreamValue stream) {
    for (int rank = 0; rank < stream.groups().size(); rank++) {
      if (stream.groups().at(rank).released() > 0) {
        return StreamFormat.TYPE_WITH_RELEASED;
      }
    }
    return StreamFormat.TYPE_WITH_ACTIVE_TIMES;
  }

  /** All of a stream but the number of pages, and the pages before the last. */
  void writeFromLastPage(StreamValue stream) {
    boolean withReleased = typeOf(stream) == StreamFormat.TYPE_WITH_RELEASED;
    if (stream.pages() > 0) {
      writePage(stream.page(stream.pages() - 1));
    }
    output.writeLength(stream.length());
    writeId(stream.lastId());
    writeId(stream.firstId());
    writeId(stream.maxDeletedId());
    output.writeLength(stream.entriesAdded());
    output.writeLength(stream.groups().size());
    for (int rank = 0; rank < stream.groups().size(); rank++) {
      writeGroup(stream.groups().at(rank), withReleased);
    }
    if (withReleased) {
      writeNoProducers();
    }
  }

  void writePage(PageCursor entry) {
    entry.next();
    StreamId first = entry.id();
    output.writeLength(StreamId.BYTES);
    writeRawId(first);
    ListpackWriter listpack = new ListpackWriter();
    listpack.add(entry.liveInPage());
    listpack.add(entry.deletedInPage());
    int fields = entry.beginFields();
    listpack.add(fields);
    for (int i = 0; i < fields; i++) {
      listpack.add(entry.nextField());
    }
    listpack.add(0);
    addEntry(listpack, entry, first, true);
    while (entry.next()) {
      addEntry(listpack, entry, first, entry.sharesFields());
    }
    listpack.finish(output);
  }

  private static void addEntry(
      ListpackWriter listpack, PageCursor entry, StreamId first, boolean sameFields) {
    listpack.add(
        (entry.isDeleted() ? StreamFormat.DELETED_FLAG : 0)
            | (sameFields ? StreamFormat.SAME_FIELDS_FLAG : 0));
    listpack.add(entry.id().millis() - first.millis());
    listpack.add(entry.id().sequence() - first.sequence());
    int fields = entry.beginFields();
    if (!sameFields) {
      listpack.add(fields);
    }
    for (int i = 0; i < fields; i++) {
      if (!sameFields) {
        listpack.add(entry.nextField());
      }
      listpack.add(entry.nextValue());
    }
    listpack.add(StreamFormat.elementsOfEntry(fields, sameFields));
  }

  private void writeGroup(Group group, boolean withReleased) {
    output.writeString(group.name());
    writeId(group.lastDelivered());
    output.writeLength(group.entriesRead());
    PendingList all = group.pending();
    output.writeLength(all.size());
    for (int rank = 0; rank < all.size(); rank++) {
      Pending pending = all.at(rank);
      writeRawId(pending.id());
      output.writeLong(pending.deliveredAt());
      output.writeLength(pending.deliveries());
    }
    output.writeLength(group.consumers());
    for (int rank = 0; rank < group.consumers(); rank++) {
      StreamConsumer consumer = group.consumerAt(rank);
      output.writeString(consumer.name());
      output.writeLong(consumer.seenAt());
      output.writeLong(consumer.activeAt());
      PendingList owned = group.pendingOf(consumer);
      writeIds(owned.size(), owned::at);
    }
    if (withReleased) {
      writeIds(group.released(), group::pendingByAge);
    }
  }

  private void writeIds(int count, IntFunction<Pending> byRank) {
    output.writeLength(count);
    for (int rank = 0; rank < count; rank++) {
      writeRawId(byRank.apply(rank).id());
    }
  }

  /** Two settings, then the number of producers and two counts of what they sent. */
  private void writeNoProducers() {
    output.writeLength(StreamValue.IDEMPOTENCE_DEFAULT);
    output.writeLength(StreamValue.IDEMPOTENCE_DEFAULT);
    output.writeLength(0);
    output.writeLength(0);
    output.writeLength(0);
  }

  private void writeId(StreamId id) {
    output.writeLength(id.millis());
    output.writeLength(id.sequence());
  }

  private void writeRawId(StreamId id) {
    output.writeLong(Long.reverseBytes(id.millis()));
    output.writeLong(Long.reverseBytes(id.sequence()));
  }
}
