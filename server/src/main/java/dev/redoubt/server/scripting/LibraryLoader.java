package dev.redoubt.server.scripting;

import com.google.common.base.Ascii;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.lua.Sandbox;
import dev.redoubt.server.lua.compiler.LuaCompiler;
import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Meter;
import dev.redoubt.server.lua.value.Values;
import dev.redoubt.server.lua.vm.Arguments;
import dev.redoubt.server.lua.vm.LuaFunction;
import dev.redoubt.server.lua.vm.Machine;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a library by running its source, which can do little but call {@code
 * redis.register_function}. So loading has the same effect on every node.
 */
final class LibraryLoader {
  private static final String NAME_OPTION = "name=";

  private final Machine machine;
  private final LuaTable runningGlobals;
  private final LuaTable loadingGlobals;

  /** By lower-case name; null but while a library is loaded. */
  private @Nullable Map<String, FunctionLibrary.Member> registered;

  private long deadlineMillis;

  LibraryLoader(RedisTable redis, Execution execution) {
    machine = new Machine(new Meter(() -> look(execution)));
    runningGlobals =
        RedisTable.publish(redis.forFunctions().table(), Sandbox.standardGlobals(machine));
    LuaTable basics = RedisTable.basics().function("register_function", this::register).table();
    loadingGlobals = RedisTable.publish(Sandbox.seal(basics), new LuaTable());
    machine.useGlobals(runningGlobals);
  }

  /** The one on which the loaded functions run. */
  Machine machine() {
    return machine;
  }

  /** {@code checkName} may refuse the library before it is run. */
  FunctionLibrary load(Slice text, Duration patience, Consumer<String> checkName) {
    try {
      LuaString source = Invocation.string(text);
      Shebang shebang = shebang(source);
      String name = name(shebang);
      checkName.accept(name);
      LuaFunction chunk = LuaCompiler.compile(shebang.code(), "@user_function", machine.meter());
      return new FunctionLibrary(name, source, run(chunk, patience));
    } catch (LuaError error) {
      throw new CommandException("ERR Error compiling function: " + Execution.text(error));
    }
  }

  private static Shebang shebang(LuaString source) {
    if (!Shebang.begins(source)) {
      throw new CommandException("ERR Missing library metadata");
    }
    return Shebang.parse(source, "ERR Invalid library metadata", "ERR Invalid library metadata");
  }

  private static String name(Shebang shebang) {
    String name = null;
    for (String option : shebang.options()) {
      if (!Ascii.toLowerCase(option).startsWith(NAME_OPTION)) {
        throw new CommandException("ERR Invalid metadata value given: " + option);
      }
      if (name != null) {
        throw new CommandException(
            "ERR Invalid metadata value, name argument was given multiple times");
      }
      name = option.substring(NAME_OPTION.length());
    }
    if (name == null) {
      throw new CommandException("ERR Library name was not given");
    }
    if (!FunctionLibrary.isValidName(name)) {
      throw new CommandException("ERR " + FunctionLibrary.NAME_RULE);
    }
    if (!Ascii.equalsIgnoreCase(shebang.engine(), "lua")) {
      throw new CommandException("ERR Engine '" + shebang.engine() + "' not found");
    }
    return name;
  }

  private List<FunctionLibrary.Member> run(LuaFunction chunk, Duration patience) {
    Map<String, FunctionLibrary.Member> members = new LinkedHashMap<>();
    registered = members;
    deadlineMillis = Execution.monotonicMillis() + patience.toMillis();
    machine.useGlobals(loadingGlobals);
    try {
      machine.attempt(chunk);
    } catch (LuaError error) {
      throw new CommandException("ERR Error registering functions: " + Execution.message(error));
    } finally {
      registered = null;
      machine.useGlobals(runningGlobals);
    }
    if (members.isEmpty()) {
      throw new CommandException("ERR No functions registered");
    }
    return List.copyOf(members.values());
  }

  /** A library that is being loaded has no {@code pcall}, so the error ends it. */
  private void look(Execution execution) {
    if (registered == null) {
      execution.look();
    } else if (Execution.monotonicMillis() > deadlineMillis) {
      throw RedisTable.error("FUNCTION LOAD timeout");
    }
  }

  private Object register(Arguments args) {
    if (registered == null) {
      throw RedisTable.error("redis.register_function can only be called on FUNCTION LOAD command");
    }
    FunctionLibrary.Member member = Registration.read(args);
    String name = member.script().name();
    if (!FunctionLibrary.isValidName(name)) {
      throw RedisTable.error(FunctionLibrary.NAME_RULE);
    }
    if (registered.putIfAbsent(Ascii.toLowerCase(name), member) != null) {
      throw RedisTable.error("Function already exists in the library");
    }
    return Values.NONE;
  }
}
