package dev.redoubt.server.lua.library;

import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Values;
import dev.redoubt.server.lua.vm.Arguments;
import dev.redoubt.server.lua.vm.Builtin;
import dev.redoubt.server.lua.vm.Closure;
import dev.redoubt.server.lua.vm.Coroutine;

/** The table {@code coroutine}. */
public final class CoroutineLibrary {
  private CoroutineLibrary() {}

  public static LuaTable create() {
    return new Library()
        .function("create", CoroutineLibrary::start)
        .function("resume", CoroutineLibrary::resume)
        .function("running", args -> args.machine().coroutine())
        .function("status", args -> LuaString.of(coroutine(args).status()))
        .function("wrap", CoroutineLibrary::wrap)
        .function("yield", CoroutineLibrary::suspend)
        .table();
  }

  private static Coroutine start(Arguments args) {
    if (args.get(1) instanceof Closure body) {
      return new Coroutine(args.machine(), body);
    }
    throw LuaError.badArgument(1, "Lua function expected");
  }

  private static Coroutine coroutine(Arguments args) {
    if (args.get(1) instanceof Coroutine coroutine) {
      return coroutine;
    }
    throw LuaError.badArgument(1, "coroutine expected");
  }

  private static Object resume(Arguments args) {
    Coroutine coroutine = coroutine(args);
    try {
      return Values.prepend(true, coroutine.resume(args.from(2)));
    } catch (LuaError error) {
      return Values.results(false, error.value());
    }
  }

  private static Object wrap(Arguments args) {
    Coroutine coroutine = start(args);
    return new Builtin(
        passed -> {
          try {
            return coroutine.resume(passed.from(1));
          } catch (LuaError error) {
            throw BaseLibrary.raise(error.value(), 1);
          }
        });
  }

  private static Object suspend(Arguments args) {
    Coroutine.suspend(args.machine(), args.from(1));
    return Values.NONE;
  }
}
