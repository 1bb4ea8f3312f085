package dev.redoubt.server.command.stream;

import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.storage.stream.PageCursor;
import dev.redoubt.server.storage.stream.Pending;
import dev.redoubt.server.storage.stream.RangeCursor;
import dev.redoubt.server.storage.stream.StreamConsumer;
import dev.redoubt.server.storage.stream.StreamId;

/** The parts that replies about streams are made of. */
final class Replies {
  private Replies() {}

  static void id(Reply reply, StreamId id) {
    reply.dashed(id.millis(), id.sequence());
  }

  static void entry(Reply reply, PageCursor entry) {
    reply.array(2);
    idAndFields(reply, entry);
  }

  static void idAndFields(Reply reply, PageCursor entry) {
    id(reply, entry.id());
    int fields = entry.beginFields();
    reply.array(2L * fields);
    for (int i = 0; i < fields; i++) {
      reply.bulk(entry.nextField());
      reply.bulk(entry.nextValue());
    }
  }

  /** An array of up to {@code limit} entries. */
  static void entries(Reply reply, RangeCursor range, long limit) {
    if (!entriesIfAny(reply, range, limit)) {
      reply.array(0);
    }
  }

  /** The same, or nothing if it would be empty. Says whether there was an entry. */
  static boolean entriesIfAny(Reply reply, RangeCursor range, long limit) {
    long start = reply.mark();
    long count = 0;
    for (; count < limit && range.next(); count++) {
      entry(reply, range.entry());
    }
    if (count > 0) {
      reply.arrayAt(start, count);
    }
    return count > 0;
  }

  /** The name of a pending entry's consumer, which is empty if it has none. */
  static void owner(Reply reply, Pending pending) {
    StreamConsumer owner = pending.owner();
    if (owner == null) {
      reply.bulk("");
    } else {
      reply.bulk(owner.name());
    }
  }
}
