package dev.redoubt.server.scripting;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.declaration.KeyUse;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.Declaration;
import dev.redoubt.server.lua.value.Heap;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Meter;
import org.jspecify.annotations.Nullable;

/** The words of a request that runs a script: {@code COMMAND script numkeys key... arg...}. */
record Invocation(LuaTable keys, LuaTable arguments) {
  static final int KEY_COUNT = 2;

  private static final int FIRST_KEY = 3;

  static Invocation of(Call call, long keyCount, Meter meter) {
    int firstArgument = FIRST_KEY + (int) keyCount;
    return new Invocation(
        table(call, FIRST_KEY, firstArgument, meter),
        table(call, firstArgument, call.count(), meter));
  }

  static long checkKeyCount(Call call, long keyCount) {
    if (keyCount > call.count() - FIRST_KEY) {
      throw new CommandException("ERR Number of keys can't be greater than number of args");
    }
    if (keyCount < 0) {
      throw new CommandException("ERR Number of keys can't be negative");
    }
    return keyCount;
  }

  /** Declares a command of this form, which does not write unless its script does. */
  static Declaration declare(CommandFamily family, String start, String summary, KeyUse use) {
    return family
        .command(start + " numkeys [key...] [arg...]", summary)
        .flags(Flag.NOSCRIPT, Flag.STALE, Flag.SKIP_MONITOR, Flag.NO_MANDATORY_KEYS)
        .skipWord()
        .countedKeys(use);
  }

  static LuaString string(Slice word) {
    Heap.reserve(word.length());
    return LuaString.wrap(word.toBytes());
  }

  private static LuaTable table(Call call, int from, int to, Meter meter) {
    @Nullable Object[] words = Heap.values(to - from);
    for (int i = from; i < to; i++) {
      meter.spendBytes(call.arg(i).length());
      words[i - from] = string(call.arg(i));
    }
    return new LuaTable(words, 0);
  }
}
