package dev.redoubt.server.command.stream;

import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.READ;
import static dev.redoubt.server.declaration.KeyUse.UPDATE;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.storage.stream.Group;
import dev.redoubt.server.storage.stream.Pending;
import dev.redoubt.server.storage.stream.PendingList;
import dev.redoubt.server.storage.stream.StreamConsumer;
import dev.redoubt.server.storage.stream.StreamId;
import java.util.function.LongUnaryOperator;

/** Listing a group's pending entries, acknowledging them, and giving them back. */
final class PendingCommands {
  private static final int SUMMARY_WORDS = 3;
  private static final int FEWEST_LISTING_WORDS = 6;
  private static final int MOST_LISTING_WORDS = 9;

  private PendingCommands() {}

  static void declare(CommandFamily streams) {
    streams
        .write("XACK key group id...", "Acknowledges entries, which are then no longer pending.")
        .flags(FAST)
        .key(UPDATE)
        .event(Event.NONE)
        .runs(PendingCommands::acknowledge);
    streams
        .write(
            "XNACK key group <SILENT|FAIL|FATAL> IDS numids id... [RETRYCOUNT count] [FORCE]",
            "Gives pending entries back, for any consumer to claim at once.")
        .flags(FAST)
        .key(UPDATE)
        .event(Event.NONE)
        .runs(PendingCommands::release);
    streams
        .read(
            "XPENDING key group [[IDLE min-idle-time] start end count [consumer]]",
            "Sums up or lists the entries that a group has not acknowledged.")
        .key(READ)
        .runs(PendingCommands::pending);
  }

  private static void acknowledge(Call call) {
    Group group = call.countRead(call.key(1)).asStream().groups().find(call.arg(2));
    int acknowledged = 0;
    if (group != null) {
      Ids.checkAll(call, 3, call.count());
      for (int i = 3; i < call.count(); i++) {
        acknowledged += group.acknowledge(Ids.exact(call.arg(i))) ? 1 : 0;
      }
    }
    call.reply().integer(acknowledged);
  }

  private static void release(Call call) {
    Group group = Lookups.group(call, call.key(1));
    LongUnaryOperator recount = recountOfMode(call.arg(3));
    boolean force = false;
    int firstId = 0;
    int endId = 0;
    for (int i = 4; i < call.count(); i++) {
      Slice word = call.arg(i);
      boolean hasValue = i + 1 < call.count();
      if (hasValue && word.is("IDS")) {
        long count =
            call.integer(i + 1, 1, Integer.MAX_VALUE, "ERR numids must be a positive integer");
        firstId = i + 2;
        if (count > call.count() - firstId) {
          throw new CommandException("ERR number of IDs doesn't match numids");
        }
        endId = firstId + (int) count;
        i = endId - 1;
      } else if (hasValue && word.is("RETRYCOUNT")) {
        long given = call.integer(++i);
        if (given < 0) {
          throw new CommandException("ERR Invalid RETRYCOUNT value, must be >= 0");
        }
        recount = _ -> given;
      } else if (word.is("FORCE")) {
        force = true;
      } else {
        throw new CommandException("ERR Unrecognized XNACK option '" + word.toCString() + "'");
      }
    }
    if (firstId == 0) {
      throw new CommandException("ERR syntax error, expected IDS keyword");
    }
    Ids.checkAll(call, firstId, endId);
    int released = 0;
    for (int i = firstId; i < endId; i++) {
      StreamId id = Ids.exact(call.arg(i));
      Pending pending = group.findPending(id);
      if (pending != null || (force && group.stream().find(id) != null)) {
        group.assign(id, null, 0, recount.applyAsLong(pending == null ? 0 : pending.deliveries()));
        released++;
      }
    }
    call.reply().integer(released);
  }

  /** What becomes of an entry's count of deliveries. */
  private static LongUnaryOperator recountOfMode(Slice mode) {
    if (mode.is("SILENT")) {
      return deliveries -> Math.max(0, deliveries - 1);
    }
    if (mode.is("FAIL")) {
      return deliveries -> deliveries;
    }
    if (mode.is("FATAL")) {
      return _ -> Long.MAX_VALUE;
    }
    throw new CommandException("ERR mode must be SILENT, FAIL, or FATAL");
  }

  private static void pending(Call call) {
    if (call.count() == SUMMARY_WORDS) {
      summarize(call.reply(), Lookups.group(call, call.key(1)));
    } else if (call.count() >= FEWEST_LISTING_WORDS && call.count() <= MOST_LISTING_WORDS) {
      list(call);
    } else {
      throw CommandException.syntax();
    }
  }

  private static void summarize(Reply reply, Group group) {
    PendingList all = group.pending();
    reply.array(4);
    reply.integer(all.size());
    if (all.size() == 0) {
      reply.nil();
      reply.nil();
      reply.nilArray();
      return;
    }
    Replies.id(reply, all.at(0).id());
    Replies.id(reply, all.at(all.size() - 1).id());
    long start = reply.mark();
    int owners = 0;
    for (int rank = 0; rank < group.consumers(); rank++) {
      StreamConsumer consumer = group.consumerAt(rank);
      int owned = group.pendingOf(consumer).size();
      if (owned > 0) {
        reply.array(2);
        reply.bulk(consumer.name());
        reply.bulk(owned);
        owners++;
      }
    }
    reply.arrayAt(start, owners);
  }

  private static void list(Call call) {
    boolean onlyIdle = call.arg(3).is("IDLE");
    long minIdleMillis = onlyIdle ? call.integer(4) : 0;
    int startWord = onlyIdle ? 5 : 3;
    long wanted = call.integer(startWord + 2);
    StreamId start = Ids.start(call.arg(startWord));
    StreamId end = Ids.end(call.arg(startWord + 1));
    Group group = Lookups.group(call, call.key(1));
    Reply reply = call.reply();
    PendingList list = group.pending();
    if (startWord + 3 < call.count()) {
      StreamConsumer consumer = group.findConsumer(call.arg(startWord + 3));
      if (consumer == null) {
        reply.array(0);
        return;
      }
      list = group.pendingOf(consumer);
    }
    long mark = reply.mark();
    int count = 0;
    int endRank = list.countUpTo(end);
    for (int rank = list.countBefore(start); rank < endRank && count < wanted; rank++) {
      Pending pending = list.at(rank);
      if (pending.isIdleFor(minIdleMillis, call.now())) {
        reply.array(4);
        Replies.id(reply, pending.id());
        Replies.owner(reply, pending);
        reply.integer(pending.isReleased() ? -1 : Math.max(0, call.now() - pending.deliveredAt()));
        reply.integer(pending.deliveries());
        count++;
      }
    }
    reply.arrayAt(mark, count);
  }
}
