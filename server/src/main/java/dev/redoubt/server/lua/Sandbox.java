package dev.redoubt.server.lua;

import dev.redoubt.server.lua.codec.BitLibrary;
import dev.redoubt.server.lua.codec.JsonLibrary;
import dev.redoubt.server.lua.codec.MessagePackLibrary;
import dev.redoubt.server.lua.codec.StructLibrary;
import dev.redoubt.server.lua.library.BaseLibrary;
import dev.redoubt.server.lua.library.CoroutineLibrary;
import dev.redoubt.server.lua.library.Library;
import dev.redoubt.server.lua.library.MathLibrary;
import dev.redoubt.server.lua.library.StringLibrary;
import dev.redoubt.server.lua.library.TableLibrary;
import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Values;
import dev.redoubt.server.lua.vm.Arguments;
import dev.redoubt.server.lua.vm.Builtin;
import dev.redoubt.server.lua.vm.Machine;
import dev.redoubt.server.lua.vm.Operators;

/**
 * Makes the globals that scripts see. They are read-only, and reading a missing one is an error.
 */
public final class Sandbox {
  private Sandbox() {}

  /** The standard library and the codecs, for the host to add to and then {@link #seal}. */
  public static LuaTable standardGlobals(Machine machine) {
    LuaTable strings = StringLibrary.create();
    machine.operators().setStringMetatable(LuaTable.of(Operators.INDEX, strings).freeze());
    Library globals = BaseLibrary.create();
    return globals
        .value("_G", globals.table())
        .value("string", strings)
        .value("table", TableLibrary.create())
        .value("math", MathLibrary.create())
        .value("coroutine", CoroutineLibrary.create())
        .value("os", clock())
        .value("bit", BitLibrary.create())
        .value("struct", StructLibrary.create())
        .value("cjson", JsonLibrary.create())
        .value("cmsgpack", MessagePackLibrary.create())
        .table();
  }

  public static LuaTable seal(LuaTable globals) {
    globals.setMetatable(LuaTable.of(Operators.INDEX, new Builtin(Sandbox::refuseMissing)));
    return globals.freeze();
  }

  private static Object refuseMissing(Arguments arguments) {
    if (arguments.count() != 2) {
      throw LuaError.inCaller("Wrong number of arguments to luaProtectedTableError");
    }
    LuaString name = Values.toText(arguments.get(2));
    throw LuaError.inCaller(
        name == null
            ? "Second argument to luaProtectedTableError must be a string or number"
            : "Script attempted to access nonexistent global variable '" + name.beforeZero() + "'");
  }

  private static LuaTable clock() {
    long start = System.nanoTime();
    return new Library().function("clock", _ -> (System.nanoTime() - start) / 1e9).table();
  }
}
