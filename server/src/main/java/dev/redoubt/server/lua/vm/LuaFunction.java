package dev.redoubt.server.lua.vm;

import dev.redoubt.server.lua.value.Reference;

/** A value of type function. */
public sealed interface LuaFunction extends Reference permits Closure, Builtin {
  @Override
  default String typeName() {
    return "function";
  }
}
