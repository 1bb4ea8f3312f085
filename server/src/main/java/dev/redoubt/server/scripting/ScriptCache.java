package dev.redoubt.server.scripting;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.lua.compiler.LuaCompiler;
import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.Meter;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compiled scripts, found by body or by SHA-1. Those that {@code SCRIPT LOAD} brought stay; of
 * those that only {@code EVAL} did, the least recently used make way, since some programs put their
 * data in the body and never send the same one twice.
 */
final class ScriptCache {
  static final int SHA_LENGTH = 40;

  private static final int MAX_UNPINNED = 500;
  private static final String FLAGS_OPTION = "flags=";

  private final Map<Key, Cached> byBody = new HashMap<>();
  private final Map<String, Cached> bySha = new HashMap<>();

  /** The least recently used first. */
  private final SequencedSet<Cached> unpinned = new LinkedHashSet<>();

  private long evicted;
  private long pinnedBytes;
  private long unpinnedBytes;

  int size() {
    return bySha.size();
  }

  long evicted() {
    return evicted;
  }

  void clear() {
    byBody.clear();
    bySha.clear();
    unpinned.clear();
    pinnedBytes = 0;
    unpinnedBytes = 0;
  }

  @Nullable Script named(Slice sha) {
    Cached cached =
        sha.length() == SHA_LENGTH ? bySha.get(Ascii.toLowerCase(sha.toLatin1())) : null;
    return cached == null ? null : use(cached);
  }

  /** Compiles the body unless it is known. */
  Script load(Slice body, boolean pin, Meter meter) {
    try {
      Key key = new Key(body.hash(), Invocation.string(body));
      Cached cached = byBody.get(key);
      if (cached == null) {
        cached = add(key, compile(key.body, meter));
      }
      use(cached);
      try {
        if (pin && !cached.isPinned) {
          pin(cached);
        }
      } finally {
        while (isOverfull()) {
          evictOldest();
        }
      }
      return cached.script;
    } catch (LuaError error) {
      throw new CommandException(
          "ERR Error compiling script (new function): " + Execution.text(error));
    }
  }

  private Cached add(Key key, Script script) {
    Cached cached = new Cached(key, script);
    byBody.put(key, cached);
    bySha.put(script.name(), cached);
    unpinned.add(cached);
    unpinnedBytes += cached.bytes();
    return cached;
  }

  private void pin(Cached cached) {
    CodeBudget.check(pinnedBytes + cached.bytes(), "SCRIPT FLUSH");
    cached.isPinned = true;
    unpinned.remove(cached);
    unpinnedBytes -= cached.bytes();
    pinnedBytes += cached.bytes();
  }

  private boolean isOverfull() {
    return unpinned.size() > MAX_UNPINNED
        || (unpinned.size() > 1 && unpinnedBytes > CodeBudget.BYTES / 2);
  }

  private Script use(Cached cached) {
    if (!cached.isPinned) {
      unpinned.addLast(cached);
    }
    return cached.script;
  }

  private void evictOldest() {
    Cached oldest = unpinned.removeFirst();
    unpinnedBytes -= oldest.bytes();
    byBody.remove(oldest.key);
    bySha.remove(oldest.script.name());
    evicted++;
  }

  private static Script compile(LuaString body, Meter meter) {
    LuaString code = body;
    Set<ScriptFlag> flags = null;
    if (Shebang.begins(body)) {
      Shebang shebang =
          Shebang.parse(body, "ERR Invalid script shebang", "ERR Invalid engine in script shebang");
      code = shebang.code();
      flags = flags(shebang);
    }
    return new Script(
        Script.Kind.SCRIPT,
        RedisTable.sha1(body),
        LuaCompiler.compile(code, "@user_script", meter),
        flags);
  }

  private static Set<ScriptFlag> flags(Shebang shebang) {
    if (!shebang.engine().equals("lua")) {
      throw new CommandException(
          "ERR Unexpected engine in script shebang: " + Shebang.MARK + shebang.engine());
    }
    Set<ScriptFlag> flags = EnumSet.noneOf(ScriptFlag.class);
    for (String option : shebang.options()) {
      if (!option.startsWith(FLAGS_OPTION)) {
        throw new CommandException("ERR Unknown lua shebang option: " + option);
      }
      String list = option.substring(FLAGS_OPTION.length());
      for (String word : list.isEmpty() ? List.<String>of() : Splitter.on(',').split(list)) {
        flags.add(
            ScriptFlag.spelled(word)
                .orElseThrow(
                    () -> new CommandException("ERR Unexpected flag in script shebang: " + word)));
      }
    }
    return flags;
  }

  /** A body with a hash that takes it a word at a time. */
  private record Key(long hash, LuaString body) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key && body.equals(key.body);
    }

    @Override
    public int hashCode() {
      return (int) hash;
    }
  }

  private static final class Cached {
    final Key key;
    final Script script;
    boolean isPinned;

    Cached(Key key, Script script) {
      this.key = key;
      this.script = script;
    }

    long bytes() {
      return CodeBudget.costOf(key.body);
    }
  }
}
