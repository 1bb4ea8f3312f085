package dev.redoubt.server.command.stream;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.declaration.EventClass;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.stream.Group;
import dev.redoubt.server.storage.stream.StreamConsumer;
import dev.redoubt.server.storage.stream.StreamId;

/**
 * Hands entries to one consumer during one command. Who gets what depends on the clock, so each
 * step is logged as a command that states its outcome.
 */
final class Delivery {
  private static final Slice XACK = Slice.constant("XACK");
  private static final Slice XCLAIM = Slice.constant("XCLAIM");
  private static final Slice TIME = Slice.constant("TIME");
  private static final Slice RETRYCOUNT = Slice.constant("RETRYCOUNT");
  private static final Slice FORCE = Slice.constant("FORCE");
  private static final Slice JUSTID = Slice.constant("JUSTID");
  private static final Slice LASTID = Slice.constant("LASTID");
  static final Slice XGROUP = Slice.constant("XGROUP");
  private static final Slice SETID = Slice.constant("SETID");
  private static final Slice ENTRIESREAD = Slice.constant("ENTRIESREAD");
  private static final Slice CREATECONSUMER = Slice.constant("CREATECONSUMER");

  private static final Event NEW_CONSUMER = new Event("xgroup-createconsumer", EventClass.STREAM);

  final Group group;
  final StreamConsumer consumer;
  private final Call call;
  private final Slice key;
  private final StreamId startedAt;
  private boolean consumerIsUnlogged;

  /** Makes the consumer if it is new. {@link #finish} has to follow. */
  Delivery(Call call, Entry entry, Group group, Slice consumerName) {
    this.call = call;
    this.key = entry.key();
    this.group = group;
    startedAt = group.lastDelivered();
    StreamConsumer known = group.findConsumer(consumerName);
    consumerIsUnlogged = known == null;
    consumer =
        known != null ? known : group.addConsumer(consumerName, call.now(), StreamConsumer.NEVER);
    consumer.setSeenAt(call.now());
    if (known == null) {
      call.events().add(entry, NEW_CONSUMER);
    }
  }

  /** Makes an entry pending for the consumer, which did not have it or has claimed it anew. */
  void give(StreamId id, long deliveredAt, long deliveries) {
    repeat(id, deliveredAt, deliveries);
    consumer.setActiveAt(call.now());
  }

  /** As {@link #give}, for a consumer that only looks at its own history. */
  void repeat(StreamId id, long deliveredAt, long deliveries) {
    group.assign(id, consumer, deliveredAt, deliveries);
    consumerIsUnlogged = false;
    call.logAs(XCLAIM)
        .add(key)
        .add(group.name())
        .add(consumer.name())
        .add(0)
        .addDashed(id.millis(), id.sequence())
        .add(TIME)
        .add(deliveredAt)
        .add(RETRYCOUNT)
        .add(deliveries)
        .add(FORCE)
        .add(JUSTID)
        .add(LASTID)
        .addDashed(startedAt.millis(), startedAt.sequence());
  }

  /** Forgets that an entry which is no longer in the stream is pending. */
  void drop(StreamId id) {
    if (group.acknowledge(id)) {
      call.logAs(XACK).add(key).add(group.name()).addDashed(id.millis(), id.sequence());
    }
  }

  void finish() {
    StreamId position = group.lastDelivered();
    if (!position.equals(startedAt)) {
      call.logAs(XGROUP)
          .add(SETID)
          .add(key)
          .add(group.name())
          .addDashed(position.millis(), position.sequence())
          .add(ENTRIESREAD)
          .add(group.entriesRead());
    }
    if (consumerIsUnlogged) {
      call.logAs(XGROUP).add(CREATECONSUMER).add(key).add(group.name()).add(consumer.name());
    }
  }
}
