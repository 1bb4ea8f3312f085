package dev.redoubt.server.command.stream;

import static dev.redoubt.server.declaration.KeyUse.READ;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.command.Help;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.storage.stream.Group;
import dev.redoubt.server.storage.stream.Groups;
import dev.redoubt.server.storage.stream.Pending;
import dev.redoubt.server.storage.stream.PendingList;
import dev.redoubt.server.storage.stream.RangeCursor;
import dev.redoubt.server.storage.stream.StreamConsumer;
import dev.redoubt.server.storage.stream.StreamId;
import dev.redoubt.server.storage.stream.StreamValue;
import java.util.List;
import java.util.OptionalLong;

/** The subcommands of {@code XINFO}. */
final class InfoCommands {
  private static final long DEFAULT_COUNT = 10;

  /** How many fields {@link #writeStream} writes. */
  private static final int STREAM_FIELDS = 13;

  private InfoCommands() {}

  static void declare(CommandFamily streams) {
    streams
        .read("XINFO|STREAM key [FULL [COUNT count]]", "Describes a stream, briefly or in full.")
        .key(READ)
        .runs(InfoCommands::stream);
    streams
        .read("XINFO|GROUPS key", "Describes the groups of a stream.")
        .key(READ)
        .runs(InfoCommands::groups);
    streams
        .read("XINFO|CONSUMERS key group", "Describes the consumers of a group.")
        .key(READ)
        .runs(InfoCommands::consumers);
    Help.declare(streams, "XINFO");
  }

  private static void stream(Call call) {
    StreamValue stream = Lookups.existing(call, 2);
    if (call.count() == 3) {
      writeBriefly(call.reply(), stream);
      return;
    }
    boolean counted = call.count() == 6 && call.arg(4).is("COUNT");
    if (!call.arg(3).is("FULL") || (call.count() != 4 && !counted)) {
      throw Lookups.badSubcommand(call, "XINFO");
    }
    long count = counted ? call.integer(5) : DEFAULT_COUNT;
    writeInFull(
        call.reply(), stream, count < 0 ? DEFAULT_COUNT : count == 0 ? Long.MAX_VALUE : count);
  }

  private static void writeBriefly(Reply reply, StreamValue stream) {
    reply.map(STREAM_FIELDS + 3);
    writeStream(reply, stream);
    field(reply, "groups", stream.groups().size());
    firstOf(reply, "first-entry", stream.forwards(StreamId.MIN, StreamId.MAX));
    firstOf(reply, "last-entry", stream.backwards(StreamId.MAX, StreamId.MIN));
  }

  private static void writeInFull(Reply reply, StreamValue stream, long limit) {
    reply.map(STREAM_FIELDS + 2);
    writeStream(reply, stream);
    reply.bulk("entries");
    Replies.entries(reply, stream.forwards(StreamId.MIN, StreamId.MAX), limit);
    reply.bulk("groups");
    reply.array(stream.groups().size());
    for (int rank = 0; rank < stream.groups().size(); rank++) {
      writeInFull(reply, stream.groups().at(rank), limit);
    }
  }

  private static void writeStream(Reply reply, StreamValue stream) {
    field(reply, "length", stream.length());
    // There is no radix tree. These count the pages, and the pages with their index.
    field(reply, "radix-tree-keys", stream.pages());
    field(reply, "radix-tree-nodes", stream.pages() + 1L);
    field(reply, "last-generated-id", stream.lastId());
    field(reply, "max-deleted-entry-id", stream.maxDeletedId());
    field(reply, "entries-added", stream.entriesAdded());
    field(reply, "recorded-first-entry-id", stream.firstId());
    field(reply, "idmp-duration", StreamValue.IDEMPOTENCE_DEFAULT);
    field(reply, "idmp-maxsize", StreamValue.IDEMPOTENCE_DEFAULT);
    for (String count : List.of("pids-tracked", "iids-tracked", "iids-added", "iids-duplicates")) {
      field(reply, count, 0);
    }
  }

  private static void writeInFull(Reply reply, Group group, long limit) {
    reply.map(8);
    name(reply, group.name());
    writePosition(reply, group);
    field(reply, "pel-count", group.pending().size());
    field(reply, "nacked-count", group.released());
    writePending(reply, group.pending(), limit, true);
    reply.bulk("consumers");
    reply.array(group.consumers());
    for (int rank = 0; rank < group.consumers(); rank++) {
      StreamConsumer consumer = group.consumerAt(rank);
      reply.map(5);
      name(reply, consumer.name());
      field(reply, "seen-time", consumer.seenAt());
      field(reply, "active-time", consumer.activeAt());
      field(reply, "pel-count", group.pendingOf(consumer).size());
      writePending(reply, group.pendingOf(consumer), limit, false);
    }
  }

  private static void writePending(Reply reply, PendingList list, long limit, boolean withOwners) {
    long count = Math.min(list.size(), limit);
    reply.bulk("pending");
    reply.array(count);
    for (int rank = 0; rank < count; rank++) {
      Pending pending = list.at(rank);
      reply.array(withOwners ? 4 : 3);
      Replies.id(reply, pending.id());
      if (withOwners) {
        Replies.owner(reply, pending);
      }
      reply.integer(pending.deliveredAt());
      reply.integer(pending.deliveries());
    }
  }

  private static void groups(Call call) {
    Groups groups = Lookups.existing(call, 2).groups();
    Reply reply = call.reply();
    reply.array(groups.size());
    for (int rank = 0; rank < groups.size(); rank++) {
      Group group = groups.at(rank);
      reply.map(6);
      name(reply, group.name());
      field(reply, "consumers", group.consumers());
      field(reply, "pending", group.pending().size());
      writePosition(reply, group);
    }
  }

  private static void writePosition(Reply reply, Group group) {
    field(reply, "last-delivered-id", group.lastDelivered());
    long read = group.entriesRead();
    fieldIfKnown(
        reply,
        "entries-read",
        read == Group.UNKNOWN ? OptionalLong.empty() : OptionalLong.of(read));
    fieldIfKnown(reply, "lag", group.lag());
  }

  private static void consumers(Call call) {
    Group group = Lookups.groupOfSubcommand(call, Lookups.existing(call, 2));
    Reply reply = call.reply();
    reply.array(group.consumers());
    for (int rank = 0; rank < group.consumers(); rank++) {
      StreamConsumer consumer = group.consumerAt(rank);
      long activeAt = consumer.activeAt();
      reply.map(4);
      name(reply, consumer.name());
      field(reply, "pending", group.pendingOf(consumer).size());
      field(reply, "idle", Math.max(0, call.now() - consumer.seenAt()));
      field(
          reply,
          "inactive",
          activeAt == StreamConsumer.NEVER ? -1 : Math.max(0, call.now() - activeAt));
    }
  }

  private static void firstOf(Reply reply, String name, RangeCursor range) {
    reply.bulk(name);
    if (range.next()) {
      Replies.entry(reply, range.entry());
    } else {
      reply.nil();
    }
  }

  private static void name(Reply reply, Slice name) {
    reply.bulk("name");
    reply.bulk(name);
  }

  private static void field(Reply reply, String name, long value) {
    reply.bulk(name);
    reply.integer(value);
  }

  private static void field(Reply reply, String name, StreamId id) {
    reply.bulk(name);
    Replies.id(reply, id);
  }

  private static void fieldIfKnown(Reply reply, String name, OptionalLong count) {
    reply.bulk(name);
    count.ifPresentOrElse(reply::integer, reply::nil);
  }
}
