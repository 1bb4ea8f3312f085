package dev.redoubt.server.command;

import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.TAKE;

import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.storage.SortedSetValue;

/** Taking members from either end of a sorted set. */
final class SortedSetPopCommands {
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
        .runs(SortedSetPopCommands::zmpop);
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

  private static void zmpop(Call call) {
    int endWord = 2 + (int) Math.min(Counts.ofKeys(call, 1), call.count());
    boolean highest = call.arg(endWord).is("MAX");
    if (!highest && !call.arg(endWord).is("MIN")) {
      throw CommandException.syntax();
    }
    long wanted = Counts.toPop(call, endWord + 1);
    for (int i = 2; i < endWord; i++) {
      SortedSetValue set = call.key(i).asSortedSet();
      if (set.size() > 0) {
        call.reply().array(2);
        call.reply().bulk(call.arg(i));
        pop(call.reply(), set, wanted, highest, true);
        return;
      }
    }
    call.reply().nilArray();
  }

  /** With {@code nested}, each member and its score are an array of their own. */
  private static void pop(
      Reply reply, SortedSetValue set, long wanted, boolean highest, boolean nested) {
    int size = set.size();
    int count = (int) Math.min(wanted, size);
    reply.array(nested ? count : 2L * count);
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
