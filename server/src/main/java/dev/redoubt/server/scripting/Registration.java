package dev.redoubt.server.scripting;

import com.google.common.base.Ascii;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Values;
import dev.redoubt.server.lua.vm.Arguments;
import dev.redoubt.server.lua.vm.LuaFunction;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the arguments of {@code redis.register_function}: a name and a function, or one table. */
final class Registration {
  private static final String GIVEN = " argument given to redis.register_function";

  private final Set<ScriptFlag> flags = EnumSet.noneOf(ScriptFlag.class);
  private @Nullable LuaString name;
  private @Nullable LuaString description;
  private @Nullable LuaFunction callback;

  private Registration() {}

  static FunctionLibrary.Member read(Arguments args) {
    Registration registration = new Registration();
    switch (args.count()) {
      case 1 -> registration.readNamed(args.get(1));
      case 2 -> {
        registration.name = text(args.any(1), "first argument to redis.register_function");
        registration.callback = function(args.get(2), "second argument to redis.register_function");
      }
      default -> throw RedisTable.error("wrong number of arguments to redis.register_function");
    }
    return registration.member();
  }

  private void readNamed(@Nullable Object argument) {
    if (!(argument instanceof LuaTable table)) {
      throw RedisTable.error(
          "calling redis.register_function with a single argument is only applicable to Lua table"
              + " (representing named arguments).");
    }
    for (int at = table.first(); at != LuaTable.NO_POSITION; at = table.after(at)) {
      LuaString key = Values.toText(table.keyAt(at));
      if (key == null) {
        throw RedisTable.error(
            "named argument key given to redis.register_function is not a string");
      }
      Object value = table.valueAt(at);
      switch (Ascii.toLowerCase(key.toString())) {
        case "function_name" -> name = text(value, "function_name" + GIVEN);
        case "description" -> description = text(value, "description" + GIVEN);
        case "callback" -> callback = function(value, "callback" + GIVEN);
        case "flags" -> readFlags(value);
        default -> throw RedisTable.error("unknown" + GIVEN);
      }
    }
  }

  private void readFlags(@Nullable Object value) {
    if (!(value instanceof LuaTable list)) {
      throw RedisTable.error(
          "flags argument to redis.register_function must be a table representing function flags");
    }
    for (int i = 1; list.element(i) != null; i++) {
      flags.add(
          ScriptFlag.spelled(Ascii.toLowerCase(String.valueOf(list.element(i))))
              .orElseThrow(() -> RedisTable.error("unknown flag given")));
    }
  }

  private FunctionLibrary.Member member() {
    if (name == null) {
      throw RedisTable.error("redis.register_function must get a function name argument");
    }
    if (callback == null) {
      throw RedisTable.error("redis.register_function must get a callback argument");
    }
    return new FunctionLibrary.Member(
        new Script(Script.Kind.FUNCTION, name.toString(), callback, flags), description);
  }

  private static LuaString text(@Nullable Object value, String role) {
    LuaString text = Values.toText(value);
    if (text == null) {
      throw RedisTable.error(role + " must be a string");
    }
    return text;
  }

  private static LuaFunction function(@Nullable Object value, String role) {
    if (value instanceof LuaFunction function) {
      return function;
    }
    throw RedisTable.error(role + " must be a function");
  }
}
