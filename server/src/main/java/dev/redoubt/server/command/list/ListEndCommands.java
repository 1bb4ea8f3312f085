package dev.redoubt.server.command.list;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.INSERT;
import static dev.redoubt.server.declaration.KeyUse.TAKE;
import static dev.redoubt.server.storage.list.End.HEAD;
import static dev.redoubt.server.storage.list.End.TAIL;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.command.Counts;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.storage.ListValue;
import dev.redoubt.server.storage.list.End;

/** Pushing and popping at the ends of lists, where left is the head. */
public final class ListEndCommands {
  private ListEndCommands() {}

  public static void declare(CommandTable table) {
    CommandFamily lists = table.family("list", Category.LIST);
    declareEnd(lists, "L", "head", HEAD);
    declareEnd(lists, "R", "tail", TAIL);
  }

  private static void declareEnd(CommandFamily lists, String initial, String place, End end) {
    lists
        .write(initial + "PUSH key element...", "Adds elements at the " + place + ".")
        .flags(DENYOOM, FAST)
        .key(INSERT)
        .runs(call -> push(call, call.key(1).asList(), end));
    lists
        .write(
            initial + "PUSHX key element...",
            "Adds elements at the " + place + " of a list that exists.")
        .flags(DENYOOM, FAST)
        .key(INSERT)
        .event(Ascii.toLowerCase(initial) + "push")
        .runs(call -> pushIfPresent(call, end));
    lists
        .write(
            initial + "POP key [count]",
            "Removes elements from the " + place + " and returns them.")
        .flags(FAST)
        .key(TAKE)
        .runs(call -> pop(call, end));
  }

  private static void push(Call call, ListValue list, End end) {
    long bytes = 0;
    for (int i = 2; i < call.count(); i++) {
      bytes += call.arg(i).length();
    }
    list.expect(call.count() - 2, bytes);
    for (int i = 2; i < call.count(); i++) {
      list.pushExpected(end, call.arg(i));
    }
    call.reply().integer(list.size());
  }

  private static void pushIfPresent(Call call, End end) {
    ListValue list = call.key(1).asList();
    if (list.exists()) {
      push(call, list, end);
    } else {
      call.reply().integer(0);
    }
  }

  private static void pop(Call call, End end) {
    if (call.count() > 2) {
      popCounted(call, end);
      return;
    }
    ListValue list = call.key(1).asList();
    if (list.exists()) {
      call.reply().bulk(list.peek(end));
      list.drop(end, 1);
    } else {
      call.reply().nil();
    }
  }

  private static void popCounted(Call call, End end) {
    if (call.count() > 3) {
      throw CommandException.wrongArity(call.command());
    }
    long count = Counts.notNegative(call, 2);
    ListValue list = call.key(1).asList();
    if (list.exists()) {
      popUpTo(count, list, end, call.reply());
    } else {
      call.reply().nilArray();
    }
  }

  static void popUpTo(long limit, ListValue list, End end, Reply reply) {
    long count = Math.min(limit, list.size());
    reply.array(count);
    if (count > 0) {
      ListCommands.write(list.cursorFrom(end), count, reply);
      list.drop(end, count);
    }
  }
}
