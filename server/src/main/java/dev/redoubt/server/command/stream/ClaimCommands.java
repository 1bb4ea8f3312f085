package dev.redoubt.server.command.stream;

import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.DELETE;
import static dev.redoubt.server.declaration.KeyUse.UPDATE;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.stream.Group;
import dev.redoubt.server.storage.stream.PageCursor;
import dev.redoubt.server.storage.stream.Pending;
import dev.redoubt.server.storage.stream.PendingList;
import dev.redoubt.server.storage.stream.StreamId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passing pending entries to another consumer. */
final class ClaimCommands {
  private static final int FIRST_ID = 5;
  private static final long DEFAULT_COUNT = 100;
  private static final long MAX_COUNT = Long.MAX_VALUE / StreamId.BYTES;

  /** A search looks at this many pending entries for each that it is to find. */
  private static final int ATTEMPTS_PER_CLAIM = 10;

  private static final class Options {
    long minIdleMillis;
    long deliveredAt;

    /** Negative unless it is given. */
    long deliveries = -1;

    boolean force;
    boolean justIds;
    StreamId lastDelivered = StreamId.MIN;

    Options(Call call, String command) {
      minIdleMillis = Lookups.integer(call, 4, "ERR Invalid min-idle-time argument for " + command);
      deliveredAt = call.now();
    }
  }

  private ClaimCommands() {}

  static void declare(CommandFamily streams) {
    streams
        .write(
            "XCLAIM key group consumer min-idle-time id... [IDLE ms] [TIME unix-time-milliseconds]"
                + " [RETRYCOUNT count] [FORCE] [JUSTID] [LASTID last-id]",
            "Passes these pending entries to a consumer, if they are idle.")
        .flags(FAST)
        .key(UPDATE)
        .event(Event.NONE)
        .runs(ClaimCommands::claimNamed);
    streams
        .write(
            "XAUTOCLAIM key group consumer min-idle-time start [COUNT count] [JUSTID]",
            "Looks for idle pending entries and passes them to a consumer.")
        .flags(FAST)
        .key(DELETE)
        .event(Event.NONE)
        .runs(ClaimCommands::claimFound);
  }

  private static void claimNamed(Call call) {
    Entry key = call.countRead(call.key(1));
    Group group = Lookups.group(call, key);
    Options options = new Options(call, "XCLAIM");
    int endId = FIRST_ID;
    while (endId < call.count() && Ids.isExact(call.arg(endId))) {
      endId++;
    }
    readOptions(call, endId, options);

    Delivery delivery = new Delivery(call, key, group, call.arg(3));
    if (group.lastDelivered().isBefore(options.lastDelivered)) {
      group.setPosition(options.lastDelivered, group.entriesRead());
    }
    long start = call.reply().mark();
    int claimed = 0;
    for (int i = FIRST_ID; i < endId; i++) {
      StreamId id = Ids.exact(call.arg(i));
      PageCursor entry = group.stream().find(id);
      if (entry == null) {
        delivery.drop(id);
      } else if (claim(call, delivery, entry, group.findPending(id), options)) {
        claimed++;
      }
    }
    call.reply().arrayAt(start, claimed);
    delivery.finish();
  }

  private static void readOptions(Call call, int firstWord, Options options) {
    for (int i = firstWord; i < call.count(); i++) {
      Slice word = call.arg(i);
      boolean hasValue = i + 1 < call.count();
      if (word.is("FORCE")) {
        options.force = true;
      } else if (word.is("JUSTID")) {
        options.justIds = true;
      } else if (hasValue && word.is("IDLE")) {
        options.deliveredAt =
            call.now() - Lookups.integer(call, ++i, "ERR Invalid IDLE option argument for XCLAIM");
      } else if (hasValue && word.is("TIME")) {
        options.deliveredAt =
            Lookups.integer(call, ++i, "ERR Invalid TIME option argument for XCLAIM");
      } else if (hasValue && word.is("RETRYCOUNT")) {
        options.deliveries =
            Lookups.integer(call, ++i, "ERR Invalid RETRYCOUNT option argument for XCLAIM");
      } else if (hasValue && word.is("LASTID")) {
        options.lastDelivered = Ids.exact(call.arg(++i));
      } else {
        throw new CommandException("ERR Unrecognized XCLAIM option '" + word.toCString() + "'");
      }
    }
    // A primary's time stands even if its clock is ahead of ours.
    boolean isAhead =
        options.deliveredAt > call.now() && call.client().kind() != Client.Kind.PRIMARY;
    if (options.deliveredAt < 0 || isAhead) {
      options.deliveredAt = call.now();
    }
  }

  private static void claimFound(Call call) {
    Entry key = call.countRead(call.key(1));
    Options options = new Options(call, "XAUTOCLAIM");
    StreamId from = Ids.start(call.arg(FIRST_ID));
    long wanted = DEFAULT_COUNT;
    for (int i = FIRST_ID + 1; i < call.count(); i++) {
      if (call.arg(i).is("COUNT")) {
        wanted = call.integer(++i, 1, MAX_COUNT, "ERR COUNT must be > 0");
      } else if (call.arg(i).is("JUSTID")) {
        options.justIds = true;
      } else {
        throw CommandException.syntax();
      }
    }
    Delivery delivery = new Delivery(call, key, Lookups.group(call, key), call.arg(3));
    search(call, delivery, from, wanted, options);
    delivery.finish();
  }

  /** Replies with where to go on, what it claimed, and the IDs that had no entry any more. */
  private static void search(
      Call call, Delivery delivery, StreamId from, long wanted, Options options) {
    Reply reply = call.reply();
    PendingList list = delivery.group.pending();
    List<StreamId> dropped = new ArrayList<>();
    long start = reply.mark();
    long claimed = 0;
    int rank = list.countBefore(from);
    for (long attempts = wanted * ATTEMPTS_PER_CLAIM;
        attempts > 0 && claimed + dropped.size() < wanted && rank < list.size();
        attempts--) {
      Pending pending = list.at(rank);
      PageCursor entry = delivery.group.stream().find(pending.id());
      if (entry == null) {
        dropped.add(pending.id());
        delivery.drop(dropped.getLast());
      } else {
        claimed += claim(call, delivery, entry, pending, options) ? 1 : 0;
        rank++;
      }
    }
    long head = reply.mark();
    reply.array(3);
    Replies.id(reply, rank < list.size() ? list.at(rank).id() : StreamId.MIN);
    reply.array(claimed);
    reply.moveBefore(start, head);
    reply.array(dropped.size());
    dropped.forEach(id -> Replies.id(reply, id));
  }

  /** Says whether the entry could be claimed, in which case it is added to the reply. */
  private static boolean claim(
      Call call, Delivery delivery, PageCursor entry, @Nullable Pending pending, Options options) {
    if (pending == null ? !options.force : !pending.isIdleFor(options.minIdleMillis, call.now())) {
      return false;
    }
    delivery.give(entry.id(), options.deliveredAt, deliveries(pending, options));
    if (options.justIds) {
      Replies.id(call.reply(), entry.id());
    } else {
      Replies.entry(call.reply(), entry);
    }
    return true;
  }

  /** An entry that is forced to be pending counts as delivered once before. */
  private static long deliveries(@Nullable Pending pending, Options options) {
    if (options.deliveries >= 0) {
      return options.deliveries;
    }
    if (pending == null) {
      return options.justIds ? 1 : 2;
    }
    return options.justIds ? pending.deliveries() : pending.deliveriesWithNext();
  }
}
