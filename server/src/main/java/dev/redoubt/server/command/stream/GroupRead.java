package dev.redoubt.server.command.stream;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.stream.Group;
import dev.redoubt.server.storage.stream.PageCursor;
import dev.redoubt.server.storage.stream.Pending;
import dev.redoubt.server.storage.stream.PendingList;
import dev.redoubt.server.storage.stream.RangeCursor;
import dev.redoubt.server.storage.stream.StreamId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What one {@code XREADGROUP} takes from each of its streams. */
final class GroupRead {
  private final Call call;
  private final Reply reply;
  private final ReadOptions options;
  private boolean claims;
  private long millisUntilClaim = Long.MAX_VALUE;

  GroupRead(Call call, ReadOptions options) {
    this.call = call;
    this.reply = call.reply();
    this.options = options;
    claims = options.claimAfterMillis != ReadOptions.NOT_GIVEN;
  }

  /** When the first pending entry that was passed over will have been idle long enough. */
  long millisUntilClaim() {
    return millisUntilClaim;
  }

  /** Writes an array of entries. When new ones are wanted and there are none, writes nothing. */
  void write(int nth, Entry key, Group group) {
    Slice word = call.arg(options.idWord(nth));
    Delivery delivery = new Delivery(call, key, group, call.arg(options.groupWord + 1));
    long start = reply.mark();
    // Redis keeps ">" as the greatest ID, so that one means the same.
    StreamId after = Ids.isSign(word, '>') ? StreamId.MAX : Ids.exact(word);
    if (after.isMax()) {
      long claimed = claims ? claimIdle(delivery) : 0;
      long count = claimed + deliverNew(delivery, options.count - claimed);
      if (count > 0) {
        reply.arrayAt(start, count);
      }
    } else {
      // As in Redis, this turns claiming off for the streams that follow too.
      claims = false;
      repeatHistory(delivery, after);
    }
    delivery.finish();
  }

  private long claimIdle(Delivery delivery) {
    Group group = delivery.group;
    // Claiming changes the order by age, so they are all chosen first.
    List<Pending> idle = new ArrayList<>();
    for (int rank = 0; rank < group.pending().size() && idle.size() < options.count; rank++) {
      Pending pending = group.pendingByAge(rank);
      if (!pending.isIdleFor(options.claimAfterMillis, call.now())) {
        long left = options.claimAfterMillis - Math.max(0, call.now() - pending.deliveredAt());
        millisUntilClaim = Math.min(millisUntilClaim, Math.max(1, left));
        break;
      }
      if (group.stream().find(pending.id()) != null) {
        idle.add(pending);
      }
    }
    for (Pending pending : idle) {
      PageCursor entry = Objects.requireNonNull(group.stream().find(pending.id()));
      writeEntry(entry, Math.max(0, call.now() - pending.deliveredAt()), pending.deliveries());
      delivery.give(pending.id(), call.now(), pending.deliveriesWithNext());
    }
    return idle.size();
  }

  private long deliverNew(Delivery delivery, long limit) {
    Group group = delivery.group;
    if (!group.lastDelivered().isBefore(group.stream().lastId())) {
      return 0;
    }
    RangeCursor range = group.stream().forwards(group.lastDelivered().next(), StreamId.MAX);
    long count = 0;
    for (; count < limit && range.next(); count++) {
      StreamId id = range.entry().id();
      writeEntry(range.entry(), 0, 0);
      group.advanceTo(id);
      if (options.needsAcknowledgement) {
        delivery.give(id, call.now(), 1);
      }
    }
    return count;
  }

  private void writeEntry(PageCursor entry, long idleMillis, long earlierDeliveries) {
    reply.array(claims ? 4 : 2);
    Replies.idAndFields(reply, entry);
    if (claims) {
      reply.integer(idleMillis);
      reply.integer(earlierDeliveries);
    }
  }

  private void repeatHistory(Delivery delivery, StreamId after) {
    PendingList history = delivery.group.pendingOf(delivery.consumer);
    int first = history.countUpTo(after);
    int count = (int) Math.min(history.size() - first, options.count);
    reply.array(count);
    for (int rank = first; rank < first + count; rank++) {
      Pending pending = history.at(rank);
      PageCursor entry = delivery.group.stream().find(pending.id());
      if (entry == null) {
        reply.array(2);
        Replies.id(reply, pending.id());
        reply.nilArray();
      } else {
        Replies.entry(reply, entry);
        delivery.repeat(pending.id(), call.now(), pending.deliveriesWithNext());
      }
    }
  }
}
