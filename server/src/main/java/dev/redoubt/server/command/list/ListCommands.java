package dev.redoubt.server.command.list;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.DELETE;
import static dev.redoubt.server.declaration.KeyUse.INSERT;
import static dev.redoubt.server.declaration.KeyUse.INSPECT;
import static dev.redoubt.server.declaration.KeyUse.READ;
import static dev.redoubt.server.declaration.KeyUse.UPDATE;
import static dev.redoubt.server.storage.list.End.HEAD;
import static dev.redoubt.server.storage.list.End.TAIL;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.command.Counts;
import dev.redoubt.server.command.IndexRange;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.storage.ListValue;
import dev.redoubt.server.storage.list.End;
import dev.redoubt.server.storage.list.ListCursor;

/** Reading and changing a list by index or by content. A negative index counts from the tail. */
public final class ListCommands {
  private ListCommands() {}

  public static void declare(CommandTable table) {
    CommandFamily lists = table.family("list", Category.LIST);
    lists
        .read("LLEN key", "Counts the elements.")
        .flags(FAST)
        .key(INSPECT)
        .runs(call -> call.reply().integer(call.key(1).asList().size()));
    lists.read("LINDEX key index", "Fetches an element.").key(READ).runs(ListCommands::lindex);
    lists
        .read("LRANGE key start stop", "Fetches a range of elements.")
        .key(READ)
        .runs(ListCommands::lrange);
    lists
        .read(
            "LPOS key element [RANK rank] [COUNT count] [MAXLEN length]",
            "Finds the indexes of an element.")
        .key(READ)
        .runs(ListCommands::lpos);
    lists
        .write("LSET key index element", "Replaces an element.")
        .flags(DENYOOM)
        .key(UPDATE)
        .runs(ListCommands::lset);
    lists
        .write("LINSERT key <BEFORE|AFTER> pivot element", "Adds an element beside another.")
        .flags(DENYOOM)
        .key(INSERT)
        .runs(ListCommands::linsert);
    lists
        .write("LREM key count element", "Removes elements that equal the given one.")
        .key(DELETE)
        .runs(ListCommands::lrem);
    lists
        .write("LTRIM key start stop", "Keeps only a range of elements.")
        .key(DELETE)
        .runs(ListCommands::ltrim);
  }

  static void write(ListCursor elements, long count, Reply reply) {
    for (long i = 0; i < count; i++) {
      reply.bulk(elements.next());
    }
  }

  private static void lindex(Call call) {
    ListValue list = call.key(1).asList();
    long index = list.exists() ? index(call.integer(2), list) : -1;
    call.reply().bulkOrNil(index < 0 ? null : list.cursor(index, TAIL).next());
  }

  private static void lset(Call call) {
    ListValue list = call.key(1).asList();
    if (!list.exists()) {
      throw CommandException.noSuchKey();
    }
    long index = index(call.integer(2), list);
    if (index < 0) {
      throw new CommandException("ERR index out of range");
    }
    list.set(index, call.arg(3));
    call.reply().ok();
  }

  /** Counted from the head, and negative if there is no such element. */
  private static long index(long given, ListValue list) {
    return given < 0 ? given + list.size() : given < list.size() ? given : -1;
  }

  private static void lrange(Call call) {
    long start = call.integer(2);
    long stop = call.integer(3);
    ListValue list = call.key(1).asList();
    IndexRange range = IndexRange.of(start, stop, list.size());
    call.reply().array(range.count());
    if (range.count() > 0) {
      write(list.cursor(range.first(), TAIL), range.count(), call.reply());
    }
  }

  private static void ltrim(Call call) {
    long start = call.integer(2);
    long stop = call.integer(3);
    ListValue list = call.key(1).asList();
    if (list.exists()) {
      IndexRange range = IndexRange.of(start, stop, list.size());
      list.trim(range.first(), range.count());
    }
    call.reply().ok();
  }

  private static void linsert(Call call) {
    End side = call.arg(2).is("BEFORE") ? HEAD : TAIL;
    if (side == TAIL && !call.arg(2).is("AFTER")) {
      throw CommandException.syntax();
    }
    ListValue list = call.key(1).asList();
    boolean lacksPivot = list.exists() && !list.insert(call.arg(3), side, call.arg(4));
    call.reply().integer(lacksPivot ? -1 : list.size());
  }

  private static void lrem(Call call) {
    long count = call.integer(2, -Long.MAX_VALUE, Long.MAX_VALUE);
    long limit = count == 0 ? Long.MAX_VALUE : Math.abs(count);
    call.reply().integer(call.key(1).asList().remove(call.arg(3), count < 0 ? TAIL : HEAD, limit));
  }

  private static void lpos(Call call) {
    Search search = Search.parse(call);
    ListValue list = call.key(1).asList();
    Reply reply = call.reply();
    long mark = reply.mark();
    long found = list.exists() ? search.writeIndexes(list, call.arg(2), reply) : 0;
    if (search.counted()) {
      reply.arrayAt(mark, found);
    } else if (found == 0) {
      reply.nil();
    }
  }

  /** The options of {@code LPOS}. */
  private record Search(long rank, long count, boolean counted, long maxLength) {
    static Search parse(Call call) {
      long rank = 1;
      long count = 1;
      boolean counted = false;
      long maxLength = Long.MAX_VALUE;
      for (int i = 3; i < call.count(); i += 2) {
        Slice option = call.arg(i);
        if (option.is("RANK")) {
          rank = rank(call, i + 1);
        } else if (option.is("COUNT")) {
          count = Counts.bound(call, i + 1, "COUNT");
          counted = true;
        } else if (option.is("MAXLEN")) {
          maxLength = Counts.bound(call, i + 1, "MAXLEN");
        } else {
          throw CommandException.syntax();
        }
      }
      return new Search(rank, count, counted, maxLength);
    }

    private static long rank(Call call, int index) {
      long rank = call.integer(index, -Long.MAX_VALUE, Long.MAX_VALUE);
      if (rank == 0) {
        throw new CommandException(
            "ERR RANK can't be zero: use 1 to start from the first match, 2 from the second ... or"
                + " use negative to start from the end of the list");
      }
      return rank;
    }

    /** Says how many it wrote. */
    long writeIndexes(ListValue list, Slice element, Reply reply) {
      ListCursor elements = list.cursorFrom(rank > 0 ? HEAD : TAIL);
      long size = list.size();
      long matches = 0;
      long found = 0;
      for (long passed = 0; passed < Math.min(size, maxLength) && found < count; passed++) {
        if (elements.next().contentEquals(element) && ++matches >= Math.abs(rank)) {
          reply.integer(rank > 0 ? passed : size - 1 - passed);
          found++;
        }
      }
      return found;
    }
  }
}
