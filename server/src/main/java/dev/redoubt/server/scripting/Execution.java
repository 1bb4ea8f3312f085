package dev.redoubt.server.scripting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.redoubt.protocol.config.Settings;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.Command;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.lua.library.BaseLibrary;
import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Values;
import dev.redoubt.server.lua.vm.LuaFunction;
import dev.redoubt.server.lua.vm.Machine;
import dev.redoubt.server.storage.Database;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The script that is running, of which there is at most one. As the interpreter's watchdog it lets
 * other clients in once the script has run for {@code busy-reply-threshold}, and stops the script
 * if one of them kills it.
 */
final class Execution {
  /** Calls a script's body in the way of its kind, and returns its results. */
  interface Entry {
    @Nullable Object call(LuaFunction body, Invocation invocation);
  }

  private static final Logger LOG = LoggerFactory.getLogger(Execution.class);

  /** Longer error messages are cut. */
  private static final int MAX_MESSAGE_BYTES = 64 * 1024;

  private static final long NOT_YET = -1;

  private volatile long thresholdMillis;
  private @Nullable Call call;
  private @Nullable Script script;
  private boolean readOnly;
  private boolean hasCalledWrite;
  private boolean resp3;
  private long writesBefore;
  private boolean killed;

  // The clock is first read at the first look, so that short scripts never pay for it.
  private long startedMillis;
  private long servedMillis;

  Execution(Settings settings) {
    settings.watch(NodeSettings.BUSY_REPLY_THRESHOLD, millis -> thresholdMillis = millis);
  }

  /** The command that runs the script. */
  Call call() {
    return requireNonNull(call);
  }

  @Nullable Script script() {
    return script;
  }

  boolean isReadOnly() {
    return readOnly;
  }

  /**
   * Says whether memory is too full for a command. That stops only a script without a shebang, and
   * only up to its first write, since half of its writes must not stay.
   */
  boolean lacksRoomFor(Command command) {
    return call().engine().room().isFull()
        && command.has(Flag.DENYOOM)
        && !hasCalledWrite
        && requireNonNull(script).flags() == null;
  }

  void noteCall(Command command) {
    hasCalledWrite |= command.has(Flag.WRITE);
  }

  /** The protocol in which the script sees the replies to its commands. */
  boolean isResp3() {
    return resp3;
  }

  void useResp3(boolean resp3) {
    this.resp3 = resp3;
  }

  long elapsedMillis() {
    return startedMillis == NOT_YET ? 0 : monotonicMillis() - startedMillis;
  }

  /** Runs a script and replies with its result or its error. What it wrote stays either way. */
  void run(Call caller, Script started, long keyCount, Machine machine, Entry entry) {
    begin(caller, started);
    Database database = caller.database();
    try {
      Invocation invocation = Invocation.of(caller, keyCount, machine.meter());
      Object result = Values.first(entry.call(started.body(), invocation));
      new ResultWriter(caller, resp3, machine.meter()).write(result, 0);
    } catch (LuaError error) {
      CommandException failure = failure(message(error), started, machine);
      throw ReplyReader.isCounted(error.value()) ? failure.alreadyCounted() : failure;
    } catch (Killed _) {
      throw failure("ERR Script killed by user with SCRIPT KILL...", started, machine);
    } finally {
      machine.reset();
      caller.client().select(database);
      call = null;
      script = null;
    }
  }

  /** The interpreter calls this every so often, also when it is only compiling. */
  void look() {
    if (script == null) {
      return;
    }
    long now = monotonicMillis();
    if (startedMillis == NOT_YET) {
      startedMillis = now;
    }
    boolean slow = thresholdMillis > 0 && now - startedMillis >= thresholdMillis;
    if ((slow || call().engine().isStopping()) && now != servedMillis) {
      if (servedMillis == NOT_YET) {
        LOG.warn("The script {} is slow; other clients get BUSY until it ends", script.name());
      }
      servedMillis = now;
      if (!call().nesting().serveOthers(script.kind().busyError) || killed) {
        throw new Killed();
      }
    }
  }

  /** Half of a script's writes must not stay, and they cannot be undone. */
  void kill(Call killer, Script.Kind kind) {
    if (script == null) {
      throw new CommandException("NOTBUSY No scripts in execution right now.");
    }
    if (killer.engine().stats().writes != writesBefore) {
      throw new CommandException(
          "UNKILLABLE Sorry the script already executed write commands against the dataset. You"
              + " can either wait the script termination or kill the server in a hard way using"
              + " the SHUTDOWN NOSAVE command.");
    }
    if (script.kind() != kind) {
      throw new CommandException(script.kind().busyError);
    }
    killed = true;
    killer.reply().ok();
  }

  /** The error reply for whatever a script raised. */
  static String message(LuaError error) {
    if (error.value() instanceof LuaTable table) {
      LuaString text = Values.toText(table.field(BaseLibrary.ERR));
      return text == null ? "ERR unknown error" : line(text);
    }
    return "ERR " + text(error);
  }

  static String text(LuaError error) {
    return line(BaseLibrary.describe(error.value()));
  }

  static long monotonicMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }

  private void begin(Call caller, Script started) {
    boolean declaresWrites = started.flags() != null && !started.has(ScriptFlag.NO_WRITES);
    boolean forbidsWrites = caller.command().has(Flag.READONLY);
    String refusal =
        caller.engine().availability().refusal(declaresWrites, started.has(ScriptFlag.ALLOW_STALE));
    if (refusal != null && caller.client().kind() != Client.Kind.PRIMARY) {
      throw new CommandException(refusal);
    }
    if (declaresWrites && forbidsWrites) {
      throw new CommandException(
          "ERR Can not execute a script with write flag using *_ro command.");
    }
    call = caller;
    script = started;
    readOnly = forbidsWrites || started.has(ScriptFlag.NO_WRITES);
    resp3 = false;
    hasCalledWrite = false;
    writesBefore = caller.engine().stats().writes;
    killed = false;
    startedMillis = NOT_YET;
    servedMillis = NOT_YET;
  }

  private static CommandException failure(String message, Script failed, Machine machine) {
    String place = machine.place();
    return new CommandException(
        place == null ? message : message + " script: " + failed.name() + ", on " + place + ".");
  }

  /**
   * It avoids the string's own methods, which would fail while the script's data fills the heap.
   */
  private static String line(LuaString text) {
    String cut =
        new String(text.bytes(), 0, Math.min(text.length(), MAX_MESSAGE_BYTES), ISO_8859_1);
    int zero = cut.indexOf(0);
    return zero < 0 ? cut : cut.substring(0, zero);
  }

  /** Not a {@link LuaError}, so that no {@code pcall} can catch it. */
  private static final class Killed extends RuntimeException {
    Killed() {
      super(null, null, false, false);
    }
  }
}
