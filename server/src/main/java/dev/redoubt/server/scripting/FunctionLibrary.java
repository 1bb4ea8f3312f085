package dev.redoubt.server.scripting;

import dev.redoubt.server.lua.value.LuaString;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The source of a library, and the functions that it registered when it was run. */
record FunctionLibrary(String name, LuaString source, List<Member> members) {
  record Member(Script script, @Nullable LuaString description) {}

  private static final Pattern NAME = Pattern.compile("\\w+");

  /** Also the rule for the name of a function. */
  static final String NAME_RULE =
      "Library names can only contain letters, numbers, or underscores(_) and must be at least"
          + " one character long";

  static boolean isValidName(String name) {
    return NAME.matcher(name).matches();
  }
}
