package dev.redoubt.server.lua.library;

import dev.redoubt.server.lua.value.Buffer;
import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Values;
import dev.redoubt.server.lua.vm.Arguments;
import dev.redoubt.server.lua.vm.LuaFunction;
import org.jspecify.annotations.Nullable;

/** The table {@code table}. None of its functions uses {@code __index} or {@code __newindex}. */
public final class TableLibrary {
  private TableLibrary() {}

  public static LuaTable create() {
    return new Library()
        .function("concat", TableLibrary::concat)
        .function("insert", TableLibrary::insert)
        .function("remove", TableLibrary::remove)
        .function("sort", Sorter::sort)
        .function("getn", args -> (double) args.table(1).length())
        .function("setn", TableLibrary::setLength)
        .function("maxn", TableLibrary::greatestIndex)
        .function("foreach", TableLibrary::forEachEntry)
        .function("foreachi", TableLibrary::forEachElement)
        .table();
  }

  private static Object concat(Arguments args) {
    LuaString separator = args.string(2, LuaString.EMPTY);
    LuaTable table = args.table(1);
    int first = args.integer(3, 1);
    int last = args.integer(4, table.length());
    Buffer joined = new Buffer(args.meter());
    for (long i = first; i <= last; i++) {
      args.meter().spend(1);
      Object element = table.element((int) i);
      LuaString text = Values.toText(element);
      if (text == null) {
        throw LuaError.inCaller(
            "invalid value (%s) at index %s in table for 'concat'"
                .formatted(Values.typeName(element), i));
      }
      joined.put(text).put(i < last ? separator : LuaString.EMPTY);
    }
    return joined.build();
  }

  private static Object insert(Arguments args) {
    LuaTable table = args.table(1);
    int end = table.length() + 1;
    if (args.count() != 2 && args.count() != 3) {
      throw LuaError.inCaller("wrong number of arguments to 'insert'");
    }
    int place = args.count() == 2 ? end : args.integer(2);
    for (int i = end; i > place; i--) {
      args.meter().spend(1);
      table.setElement(i, table.element(i - 1));
    }
    table.setElement(place, args.get(args.count()));
    return Values.NONE;
  }

  private static @Nullable Object remove(Arguments args) {
    LuaTable table = args.table(1);
    int last = table.length();
    int place = args.integer(2, last);
    if (place < 1 || place > last) {
      return Values.NONE;
    }
    Object removed = table.element(place);
    for (int i = place; i < last; i++) {
      args.meter().spend(1);
      table.setElement(i, table.element(i + 1));
    }
    table.setElement(last, null);
    return removed;
  }

  private static Object setLength(Arguments args) {
    args.table(1);
    throw LuaError.inCaller("'setn' is obsolete");
  }

  private static Object greatestIndex(Arguments args) {
    LuaTable table = args.table(1);
    args.meter().spend(table.capacity());
    double greatest = 0;
    for (int at = table.first(); at != LuaTable.NO_POSITION; at = table.after(at)) {
      if (table.keyAt(at) instanceof Double index && index > greatest) {
        greatest = index;
      }
    }
    return greatest;
  }

  private static Object forEachEntry(Arguments args) {
    LuaTable table = args.table(1);
    LuaFunction visitor = args.function(2);
    args.meter().spend(table.capacity());
    for (int at = table.first(); at != LuaTable.NO_POSITION; at = table.after(at)) {
      Object result =
          Values.first(args.machine().call(visitor, table.keyAt(at), table.valueAt(at)));
      if (result != null) {
        return result;
      }
    }
    return Values.NONE;
  }

  private static Object forEachElement(Arguments args) {
    LuaTable table = args.table(1);
    LuaFunction visitor = args.function(2);
    for (int i = 1, last = table.length(); i <= last; i++) {
      Object result = Values.first(args.machine().call(visitor, (double) i, table.element(i)));
      if (result != null) {
        return result;
      }
    }
    return Values.NONE;
  }
}
