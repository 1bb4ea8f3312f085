package dev.redoubt.server.scripting;

import static java.util.Objects.requireNonNull;

import dev.redoubt.bytes.Memory;
import dev.redoubt.server.lua.library.BaseLibrary;
import dev.redoubt.server.lua.value.Heap;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Meter;
import dev.redoubt.server.lua.value.Numerals;
import dev.redoubt.server.lua.value.Values;
import org.jspecify.annotations.Nullable;

/** Turns the RESP that a command has just written into Lua values. It trusts those bytes. */
final class ReplyReader {
  static final LuaString OK = LuaString.name("ok");
  static final LuaString DOUBLE = LuaString.name("double");
  static final LuaString BIG_NUMBER = LuaString.name("big_number");
  static final LuaString VERBATIM = LuaString.name("verbatim_string");
  static final LuaString FORMAT = LuaString.name("format");
  static final LuaString STRING = LuaString.name("string");
  static final LuaString MAP = LuaString.name("map");
  static final LuaString SET = LuaString.name("set");
  static final int FORMAT_BYTES = 3;

  /** Marks an error that {@code INFO errorstats} knows of. */
  static final LuaString ALREADY_COUNTED = LuaString.name("ignore_error_stats_update");

  private static final int CRLF_BYTES = 2;

  private final Meter meter;
  private long next;

  ReplyReader(long address, Meter meter) {
    this.next = address;
    this.meter = meter;
  }

  static LuaTable error(LuaString text) {
    LuaTable table = LuaTable.of(BaseLibrary.ERR, text);
    table.put(ALREADY_COUNTED, true);
    return table;
  }

  static boolean isCounted(@Nullable Object error) {
    return error instanceof LuaTable table && Values.isTrue(table.field(ALREADY_COUNTED));
  }

  @Nullable Object read() {
    int type = Memory.getByte(next++);
    return switch (type) {
      case '$' -> stringOrFalse(number());
      case ':' -> (double) number();
      case '*', '>' -> arrayOrFalse(number());
      case '+' -> LuaTable.of(OK, line());
      case '-' -> error(line());
      default -> readResp3(type);
    };
  }

  private @Nullable Object readResp3(int type) {
    return switch (type) {
      case '%' -> LuaTable.of(MAP, entries(number(), true));
      case '~' -> LuaTable.of(SET, entries(number(), false));
      case ',' -> LuaTable.of(DOUBLE, requireNonNull(Numerals.parse(line())));
      case '#' -> line().byteAt(0) == 't';
      case '(' -> LuaTable.of(BIG_NUMBER, line());
      case '=' -> LuaTable.of(VERBATIM, verbatim(take(number())));
      default -> {
        next += CRLF_BYTES;
        yield null;
      }
    };
  }

  private Object stringOrFalse(long length) {
    return length < 0 ? false : take(length);
  }

  private Object arrayOrFalse(long length) {
    if (length < 0) {
      return false;
    }
    @Nullable Object[] elements = Heap.values(length);
    for (int i = 0; i < elements.length; i++) {
      meter.spend(1);
      elements[i] = read();
    }
    return new LuaTable(elements, 0);
  }

  private LuaTable entries(long count, boolean haveValues) {
    LuaTable table = new LuaTable();
    for (long i = 0; i < count; i++) {
      meter.spend(1);
      table.set(read(), haveValues ? read() : true);
    }
    return table;
  }

  private static LuaTable verbatim(LuaString content) {
    LuaTable table = LuaTable.of(STRING, content.substring(FORMAT_BYTES + 1, content.length()));
    table.put(FORMAT, content.substring(0, FORMAT_BYTES));
    return table;
  }

  private long number() {
    boolean negative = Memory.getByte(next) == '-';
    long value = 0;
    for (next += negative ? 1 : 0; Memory.getByte(next) != '\r'; next++) {
      value = 10 * value + (Memory.getByte(next) - '0');
    }
    next += CRLF_BYTES;
    return negative ? -value : value;
  }

  private LuaString line() {
    int length = 0;
    while (Memory.getByte(next + length) != '\r') {
      length++;
    }
    return take(length);
  }

  private LuaString take(long length) {
    meter.spendBytes(length);
    byte[] bytes = Heap.bytes(length);
    Memory.copy(next, bytes, 0, bytes.length);
    next += length + CRLF_BYTES;
    return LuaString.wrap(bytes);
  }
}
