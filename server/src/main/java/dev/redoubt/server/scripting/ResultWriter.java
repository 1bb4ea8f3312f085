package dev.redoubt.server.scripting;

import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Stats;
import dev.redoubt.server.lua.library.BaseLibrary;
import dev.redoubt.server.lua.value.Heap;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Meter;
import dev.redoubt.server.lua.value.Values;
import org.jspecify.annotations.Nullable;

/** Writes what a script returned as the reply to its command. No metamethod is consulted. */
final class ResultWriter {
  /** Each level takes Java stack. This is also what ends a table that contains itself. */
  private static final int MAX_DEPTH = 1000;

  private final Reply reply;
  private final boolean scriptIsResp3;
  private final Stats stats;
  private final Meter meter;
  private final long start;

  ResultWriter(Call call, boolean scriptIsResp3, Meter meter) {
    this.reply = call.reply();
    this.stats = call.engine().stats();
    this.scriptIsResp3 = scriptIsResp3;
    this.meter = meter;
    this.start = reply.mark();
  }

  void write(@Nullable Object value, int depth) {
    switch (value) {
      case LuaString string -> reply.bulk(string.bytes());
      case Double number -> reply.integer(Values.truncate(number));
      case LuaTable table -> table(table, depth + 1);
      case Boolean flag when scriptIsResp3 -> reply.bool(flag);
      case Boolean flag when flag -> reply.integer(1);
      case null, default -> reply.nil();
    }
  }

  private void table(LuaTable table, int depth) {
    if (depth > MAX_DEPTH) {
      reply.error("ERR reached lua stack limit");
    } else if (table.field(BaseLibrary.ERR) instanceof LuaString text) {
      String error = text.beforeZero().toString();
      reply.error(error);
      if (!ReplyReader.isCounted(table)) {
        stats.countError(error);
      }
    } else if (table.field(ReplyReader.OK) instanceof LuaString text) {
      reply.status(text.beforeZero().toString());
    } else if (table.field(ReplyReader.DOUBLE) instanceof Double number) {
      reply.real(number);
    } else if (table.field(ReplyReader.BIG_NUMBER) instanceof LuaString digits) {
      reply.bigNumber(digits.toString());
    } else if (table.field(ReplyReader.VERBATIM) instanceof LuaTable parts
        && parts.field(ReplyReader.FORMAT) instanceof LuaString format
        && parts.field(ReplyReader.STRING) instanceof LuaString text) {
      String padded = format.beforeZero() + " ".repeat(ReplyReader.FORMAT_BYTES);
      reply.verbatim(padded.substring(0, ReplyReader.FORMAT_BYTES), text.bytes());
    } else if (table.field(ReplyReader.MAP) instanceof LuaTable map) {
      entries(map, true, depth);
    } else if (table.field(ReplyReader.SET) instanceof LuaTable set) {
      entries(set, false, depth);
    } else {
      array(table, depth);
    }
  }

  /** An array ends at its first nil. */
  private void array(LuaTable table, int depth) {
    int length = 0;
    while (table.element(length + 1) != null) {
      length++;
    }
    reply.array(length);
    for (int i = 1; i <= length; i++) {
      element(table.element(i), depth);
    }
  }

  private void entries(LuaTable table, boolean withValues, int depth) {
    meter.spend(table.capacity());
    if (withValues) {
      reply.map(table.size());
    } else {
      reply.set(table.size());
    }
    for (int at = table.first(); at != LuaTable.NO_POSITION; at = table.after(at)) {
      element(table.keyAt(at), depth);
      if (withValues) {
        element(table.valueAt(at), depth);
      }
    }
  }

  /** A small value whose parts are shared can stand for a reply of any size. */
  private void element(@Nullable Object value, int depth) {
    if (reply.mark() - start > Heap.LIMIT_BYTES) {
      throw Heap.exhausted();
    }
    long before = reply.mark();
    write(value, depth);
    meter.spendBytes(reply.mark() - before);
  }
}
