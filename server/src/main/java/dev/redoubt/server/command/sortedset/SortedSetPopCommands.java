package dev.redoubt.server.command.sortedset;

import static dev.redoubt.server.declaration.Flag.BLOCKING;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.TAKE;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.command.Counts;
import dev.redoubt.server.command.Timeouts;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.declaration.EventClass;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.storage.SortedSetValue;
import dev.redoubt.server.storage.ValueType;

/** Taking members from either end of a sorted set. */
final class SortedSetPopCommands {
  private static final Slice ZPOPMIN = Slice.constant("ZPOPMIN");
  private static final Slice ZPOPMAX = Slice.constant("ZPOPMAX");
  private static final Event LOWEST_TAKEN = new Event("zpopmin", EventClass.SORTED_SET);
  private static final Event HIGHEST_TAKEN = new Event("zpopmax", EventClass.SORTED_SET);

  private SortedSetPopCommands() {}

  static void declare(CommandFamily sortedSets) {
    sortedSets
        .write("ZPOPMIN key [count]", "Takes the members with the lowest scores.")
        .flags(FAST)
        .key(TAKE)
        .runs(call -> zpop(call, false));
    sortedSets
        .write("ZPOPMAX key [count]", "Takes the members with the highest scores.")
        .flags(FAST)
        .key(TAKE)
        .runs(call -> zpop(call, true));
    sortedSets
        .write(
            "ZMPOP numkeys key... <MIN|MAX> [COUNT count]",
            "Takes members from the first sorted set that has any.")
        .countedKeys(TAKE)
        .runs(call -> zmpop(call, 1));
    sortedSets
        .write(
            "BZMPOP timeout numkeys key... <MIN|MAX> [COUNT count]",
            "As ZMPOP, but waits for a sorted set.")
        .flags(BLOCKING)
        .skip(1)
        .countedKeys(TAKE)
        .runs(call -> zmpop(call, 2));
    sortedSets
        .write("BZPOPMIN key... timeout", "Takes the lowest member of the first set, or waits.")
        .flags(BLOCKING, FAST)
        .keysButLast(TAKE)
        .event(LOWEST_TAKEN)
        .runs(call -> blockingPop(call, false));
    sortedSets
        .write("BZPOPMAX key... timeout", "Takes the highest member of the first set, or waits.")
        .flags(BLOCKING, FAST)
        .keysButLast(TAKE)
        .event(HIGHEST_TAKEN)
        .runs(call -> blockingPop(call, true));
  }

  private static void zpop(Call call, boolean highest) {
    if (call.count() > 3) {
      throw CommandException.syntax();
    }
    boolean counted = call.count() == 3;
    long wanted = counted ? Counts.notNegative(call, 2) : 1;
    SortedSetValue set = call.key(1).asSortedSet();
    boolean nested = counted && call.reply().isResp3();
    pop(call.reply(), set, wanted, highest, nested);
  }

  private static void blockingPop(Call call, boolean highest) {
    int timeoutWord = call.count() - 1;
    long timeout = Timeouts.fromSeconds(call, timeoutWord);
    for (int i = 1; i < timeoutWord; i++) {
      SortedSetValue set = call.key(i).asSortedSet();
      if (set.size() > 0) {
        call.logAs(highest ? ZPOPMAX : ZPOPMIN).add(call.arg(i));
        call.reply().array(3);
        call.reply().bulk(call.arg(i));
        take(call.reply(), set, 1, highest, false);
        return;
      }
    }
    Timeouts.block(call, ValueType.ZSET, 1, timeoutWord, timeout);
  }

  /** In the blocking form, a timeout stands before the count of keys. */
  private static void zmpop(Call call, int countWord) {
    int endWord = countWord + 1 + (int) Math.min(Counts.ofKeys(call, countWord), call.count());
    boolean highest = call.arg(endWord).is("MAX");
    if (!highest && !call.arg(endWord).is("MIN")) {
      throw CommandException.syntax();
    }
    long wanted = Counts.toPop(call, endWord + 1);
    long timeout = countWord == 1 ? Timeouts.NO_WAIT : Timeouts.fromSeconds(call, 1);
    for (int i = countWord + 1; i < endWord; i++) {
      SortedSetValue set = call.key(i).asSortedSet();
      if (set.size() > 0) {
        call.logAs(highest ? ZPOPMAX : ZPOPMIN).add(call.arg(i)).add(Math.min(wanted, set.size()));
        call.reply().array(2);
        call.reply().bulk(call.arg(i));
        pop(call.reply(), set, wanted, highest, true);
        call.events().use(highest ? HIGHEST_TAKEN : LOWEST_TAKEN);
        return;
      }
    }
    Timeouts.block(call, ValueType.ZSET, countWord + 1, endWord, timeout);
  }

  /** With {@code nested}, each member and its score are an array of their own. */
  private static void pop(
      Reply reply, SortedSetValue set, long wanted, boolean highest, boolean nested) {
    int count = (int) Math.min(wanted, set.size());
    reply.array(nested ? count : 2L * count);
    take(reply, set, count, highest, nested);
  }

  private static void take(
      Reply reply, SortedSetValue set, int count, boolean highest, boolean nested) {
    int size = set.size();
    SortedSetValue.Cursor cursor = set.cursor();
    for (int i = 0; i < count; i++) {
      cursor.moveTo(highest ? size - 1 - i : i);
      if (nested) {
        reply.array(2);
      }
      reply.bulk(cursor.member());
      reply.real(cursor.score());
    }
    int from = highest ? size - count : 0;
    set.removeRange(from, from + count);
  }
}
