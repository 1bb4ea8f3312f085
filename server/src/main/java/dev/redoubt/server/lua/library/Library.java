package dev.redoubt.server.lua.library;

import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.vm.Builtin;

/** Fills a table with functions and constants. */
public final class Library {
  private final LuaTable table = new LuaTable();

  public Library function(String name, Builtin.Body body) {
    return value(name, new Builtin(body));
  }

  public Library text(String name, String text) {
    return value(name, LuaString.of(text));
  }

  public Library number(String name, double number) {
    return value(name, number);
  }

  public Library value(String name, Object value) {
    table.put(LuaString.name(name), value);
    return this;
  }

  public LuaTable table() {
    return table;
  }
}
