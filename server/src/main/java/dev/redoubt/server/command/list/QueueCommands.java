package dev.redoubt.server.command.list;

import static dev.redoubt.server.declaration.Flag.BLOCKING;
import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.KeyUse.INSERT;
import static dev.redoubt.server.declaration.KeyUse.TAKE;
import static dev.redoubt.server.storage.list.End.HEAD;
import static dev.redoubt.server.storage.list.End.TAIL;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.command.Counts;
import dev.redoubt.server.command.Timeouts;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.declaration.EventClass;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.engine.Declaration;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.ListValue;
import dev.redoubt.server.storage.ValueType;
import dev.redoubt.server.storage.list.End;

/** Taking from whichever list has something, passing it on to another, and waiting to. */
public final class QueueCommands {
  private static final Slice LPOP = Slice.constant("LPOP");
  private static final Slice RPOP = Slice.constant("RPOP");
  private static final Slice LMOVE = Slice.constant("LMOVE");
  private static final Slice RPOPLPUSH = Slice.constant("RPOPLPUSH");
  private static final Event HEAD_POPPED = new Event("lpop", EventClass.LIST);
  private static final Event TAIL_POPPED = new Event("rpop", EventClass.LIST);
  private static final Event HEAD_PUSHED = new Event("lpush", EventClass.LIST);
  private static final Event TAIL_PUSHED = new Event("rpush", EventClass.LIST);

  private QueueCommands() {}

  public static void declare(CommandTable table) {
    CommandFamily lists = table.family("list", Category.LIST);
    String mpop = "numkeys key... <LEFT|RIGHT> [COUNT count]";
    String move = "source destination <LEFT|RIGHT> <LEFT|RIGHT>";
    lists
        .write("BLPOP key... timeout", "Pops the head of the first list that exists, or waits.")
        .flags(BLOCKING)
        .keysButLast(TAKE)
        .event(HEAD_POPPED)
        .runs(call -> blockingPop(call, HEAD));
    lists
        .write("BRPOP key... timeout", "Pops the tail of the first list that exists, or waits.")
        .flags(BLOCKING)
        .keysButLast(TAKE)
        .event(TAIL_POPPED)
        .runs(call -> blockingPop(call, TAIL));
    lists
        .write("LMPOP " + mpop, "Pops from the first of several lists that exists.")
        .countedKeys(TAKE)
        .runs(call -> mpop(call, 1));
    lists
        .write("BLMPOP timeout " + mpop, "As LMPOP, but waits for a list.")
        .flags(BLOCKING)
        .skip(1)
        .countedKeys(TAKE)
        .runs(call -> mpop(call, 2));
    mover(lists, "LMOVE " + move, "Pops from one list and pushes on another.")
        .runs(call -> moveOrNil(call, end(call.arg(3)), end(call.arg(4))));
    mover(lists, "BLMOVE " + move + " timeout", "As LMOVE, but waits for the source.")
        .flags(BLOCKING)
        .runs(QueueCommands::blmove);
    mover(lists, "RPOPLPUSH source destination", "Moves a list's tail to the head of another.")
        .runs(call -> moveOrNil(call, TAIL, HEAD));
    mover(lists, "BRPOPLPUSH source destination timeout", "As RPOPLPUSH, but waits for the source.")
        .flags(BLOCKING)
        .runs(QueueCommands::brpoplpush);
  }

  private static Declaration mover(CommandFamily lists, String usage, String summary) {
    return lists.write(usage, summary).flags(DENYOOM).key(TAKE).key(INSERT);
  }

  private static End end(Slice word) {
    if (!word.is("LEFT") && !word.is("RIGHT")) {
      throw CommandException.syntax();
    }
    return word.is("LEFT") ? HEAD : TAIL;
  }

  private static void blockingPop(Call call, End end) {
    int timeoutWord = call.count() - 1;
    long timeout = Timeouts.fromSeconds(call, timeoutWord);
    for (int i = 1; i < timeoutWord; i++) {
      ListValue list = call.key(i).asList();
      if (list.exists()) {
        call.reply().array(2);
        call.reply().bulk(call.arg(i));
        call.reply().bulk(list.peek(end));
        list.drop(end, 1);
        call.logAs(end == HEAD ? LPOP : RPOP).add(call.arg(i));
        return;
      }
    }
    Timeouts.block(call, ValueType.LIST, 1, timeoutWord, timeout);
  }

  /** In the blocking form, a timeout stands before the count of keys. */
  private static void mpop(Call call, int countWord) {
    int endWord = countWord + 1 + (int) Math.min(Counts.ofKeys(call, countWord), call.count());
    End end = end(call.arg(endWord));
    long wanted = Counts.toPop(call, endWord + 1);
    long timeout = countWord == 1 ? Timeouts.NO_WAIT : Timeouts.fromSeconds(call, 1);
    for (int i = countWord + 1; i < endWord; i++) {
      ListValue list = call.key(i).asList();
      if (list.exists()) {
        call.logAs(end == HEAD ? LPOP : RPOP).add(call.arg(i)).add(Math.min(wanted, list.size()));
        call.reply().array(2);
        call.reply().bulk(call.arg(i));
        ListEndCommands.popUpTo(wanted, list, end, call.reply());
        call.events().use(end == HEAD ? HEAD_POPPED : TAIL_POPPED);
        return;
      }
    }
    Timeouts.block(call, ValueType.LIST, countWord + 1, endWord, timeout);
  }

  private static void blmove(Call call) {
    if (moveOrBlock(call, end(call.arg(3)), end(call.arg(4)))) {
      call.logAs(LMOVE).add(call.arg(1)).add(call.arg(2)).add(call.arg(3)).add(call.arg(4));
    }
  }

  private static void brpoplpush(Call call) {
    if (moveOrBlock(call, TAIL, HEAD)) {
      call.logAs(RPOPLPUSH).add(call.arg(1)).add(call.arg(2));
    }
  }

  private static boolean moveOrBlock(Call call, End from, End to) {
    long timeout = Timeouts.fromSeconds(call, call.count() - 1);
    if (move(call, from, to)) {
      return true;
    }
    if (call.isNested()) {
      call.reply().nil();
    } else {
      Timeouts.block(call, ValueType.LIST, 1, 2, timeout);
    }
    return false;
  }

  private static void moveOrNil(Call call, End from, End to) {
    if (!move(call, from, to)) {
      call.reply().nil();
    }
  }

  /** Says whether there was an element, which is then the reply. */
  private static boolean move(Call call, End from, End to) {
    Entry sourceKey = call.key(1);
    ListValue source = sourceKey.asList();
    if (!source.exists()) {
      return false;
    }
    Slice element = source.peek(from);
    call.reply().bulk(element);
    Entry destinationKey = sourceKey;
    if (call.arg(1).contentEquals(call.arg(2))) {
      source.rotate(from, to);
    } else {
      destinationKey = call.key(2);
      destinationKey.asList().push(to, element);
      source.drop(from, 1);
    }
    call.events().add(destinationKey, to == HEAD ? HEAD_PUSHED : TAIL_PUSHED);
    call.events().add(sourceKey, from == HEAD ? HEAD_POPPED : TAIL_POPPED);
    return true;
  }
}
