package dev.redoubt.server.scripting;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.command.Help;
import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.declaration.KeyUse;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.lua.Sandbox;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Meter;
import dev.redoubt.server.lua.value.Values;
import dev.redoubt.server.lua.vm.LuaFunction;
import dev.redoubt.server.lua.vm.Machine;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code EVAL}, {@code EVALSHA} and {@code SCRIPT}. */
final class EvalCommands {
  private static final LuaString KEYS = LuaString.name("KEYS");
  private static final LuaString ARGV = LuaString.name("ARGV");
  private static final String NO_SCRIPT = "NOSCRIPT No matching script. Please use EVAL.";

  private final ScriptCache scripts;
  private final RedisTable redis;
  private final Execution execution;
  private final Machine machine;
  private final Execution.Entry entry = this::enter;

  EvalCommands(ScriptCache scripts, RedisTable redis, Execution execution) {
    this.scripts = scripts;
    this.redis = redis;
    this.execution = execution;
    this.machine = new Machine(new Meter(execution::look));
    renewGlobals();
  }

  void declare(CommandFamily family) {
    Invocation.declare(family, "EVAL script", "Runs a Lua script.", KeyUse.READ_AND_UPDATE)
        .mayWriteIf(args -> mayWrite(() -> scripts.load(args.get(1), false, machine.meter())))
        .growsIf(args -> needsRoom(() -> scripts.load(args.get(1), false, machine.meter())))
        .runs(this::evalBody);
    Invocation.declare(
            family, "EVAL_RO script", "Runs a Lua script that must not write.", KeyUse.READ)
        .flags(Flag.READONLY)
        .runs(this::evalBody);
    Invocation.declare(family, "EVALSHA sha1", "Runs a cached script.", KeyUse.READ_AND_UPDATE)
        .mayWriteIf(args -> mayWrite(() -> cached(args.get(1))))
        .growsIf(args -> needsRoom(() -> cached(args.get(1))))
        .runs(this::evalSha);
    Invocation.declare(
            family, "EVALSHA_RO sha1", "Runs a cached script that must not write.", KeyUse.READ)
        .flags(Flag.READONLY)
        .runs(this::evalSha);

    family.command("SCRIPT", "Manages the cache of scripts.").hasSubcommands();
    family
        .command("SCRIPT|LOAD script", "Compiles a script, keeps it and tells its SHA-1.")
        .flags(Flag.NOSCRIPT, Flag.STALE)
        .runs(call -> call.reply().bulk(scripts.load(call.arg(2), true, machine.meter()).name()));
    family
        .command("SCRIPT|EXISTS sha1...", "Tells which scripts are cached.")
        .flags(Flag.NOSCRIPT)
        .runs(this::exists);
    family
        .command("SCRIPT|FLUSH [ASYNC|SYNC]", "Forgets all scripts.")
        .flags(Flag.NOSCRIPT)
        .runs(this::flush);
    family
        .command("SCRIPT|KILL", "Stops the running script, unless it has written.")
        .flags(Flag.NOSCRIPT, Flag.ALLOW_BUSY)
        .runs(call -> execution.kill(call, Script.Kind.SCRIPT));
    family
        .command("SCRIPT|DEBUG <YES|SYNC|NO>", "Takes only NO: there is no debugger.")
        .flags(Flag.NOSCRIPT)
        .runs(EvalCommands::debug);
    Help.declare(family, "SCRIPT");
  }

  private void evalBody(Call call) {
    long keyCount = keyCount(call);
    execution.run(
        call, scripts.load(call.arg(1), false, machine.meter()), keyCount, machine, entry);
  }

  private void evalSha(Call call) {
    if (call.arg(1).length() != ScriptCache.SHA_LENGTH) {
      throw new CommandException(NO_SCRIPT);
    }
    long keyCount = keyCount(call);
    execution.run(call, cached(call.arg(1)), keyCount, machine, entry);
  }

  private static long keyCount(Call call) {
    return Invocation.checkKeyCount(call, call.integer(Invocation.KEY_COUNT));
  }

  private Script cached(Slice sha) {
    Script script = scripts.named(sha);
    if (script == null) {
      throw new CommandException(NO_SCRIPT);
    }
    return script;
  }

  private static boolean mayWrite(Supplier<Script> script) {
    try {
      return !script.get().has(ScriptFlag.NO_WRITES);
    } catch (CommandException _) {
      return true;
    }
  }

  private static boolean needsRoom(Supplier<Script> script) {
    try {
      return script.get().needsRoom();
    } catch (CommandException _) {
      return false;
    }
  }

  private @Nullable Object enter(LuaFunction body, Invocation invocation) {
    LuaTable globals = machine.globals();
    globals.put(KEYS, invocation.keys());
    globals.put(ARGV, invocation.arguments());
    try {
      return machine.call(body, Values.NONE);
    } finally {
      globals.put(KEYS, null);
      globals.put(ARGV, null);
    }
  }

  private void exists(Call call) {
    call.reply().array(call.count() - 2);
    for (int i = 2; i < call.count(); i++) {
      call.reply().flag(scripts.named(call.arg(i)) != null);
    }
  }

  private void flush(Call call) {
    if (call.count() > 3 || !FunctionCommands.hasValidFlushMode(call)) {
      throw new CommandException("ERR SCRIPT FLUSH only support SYNC|ASYNC option");
    }
    scripts.clear();
    renewGlobals();
    call.reply().ok();
  }

  /** New libraries also have their settings and random numbers anew. */
  private void renewGlobals() {
    machine.useGlobals(
        RedisTable.publish(redis.forScripts().table(), Sandbox.standardGlobals(machine)));
  }

  private static void debug(Call call) {
    if (call.arg(2).is("YES") || call.arg(2).is("SYNC")) {
      throw new CommandException("ERR Redoubt does not support the Lua debugger");
    }
    if (!call.arg(2).is("NO")) {
      throw new CommandException("ERR Use SCRIPT DEBUG YES/SYNC/NO");
    }
    call.reply().ok();
  }
}
