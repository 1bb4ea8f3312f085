package dev.redoubt.server.scripting;

import dev.redoubt.server.lua.vm.LuaFunction;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Something that {@code EVAL} or {@code FCALL} can run.
 *
 * @param name a script's SHA-1, or a function's name
 * @param flags null for a script without a shebang, which is taken at its word command by command
 */
record Script(Kind kind, String name, LuaFunction body, @Nullable Set<ScriptFlag> flags) {
  /** Named for the command that kills it. */
  enum Kind {
    SCRIPT,
    FUNCTION;

    final String busyError =
        "BUSY Redis is busy running a script. You can only call "
            + name()
            + " KILL or SHUTDOWN NOSAVE.";
  }

  boolean has(ScriptFlag flag) {
    return flags != null && flags.contains(flag);
  }

  /** Whether it declares that it may write, and so does not start while memory is full. */
  boolean needsRoom() {
    return flags != null && !has(ScriptFlag.NO_WRITES) && !has(ScriptFlag.ALLOW_OOM);
  }
}
