package dev.redoubt.server.scripting;

import static dev.redoubt.protocol.session.Handshake.REDIS_VERSION;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import dev.redoubt.server.lua.Sandbox;
import dev.redoubt.server.lua.library.BaseLibrary;
import dev.redoubt.server.lua.library.Library;
import dev.redoubt.server.lua.value.Buffer;
import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Values;
import dev.redoubt.server.lua.vm.Arguments;
import java.util.List;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Makes the table that scripts know as {@code redis} and as {@code server}. */
final class RedisTable {
  private static final Logger LOG = LoggerFactory.getLogger(RedisTable.class);
  private static final List<String> LOG_NAMES = List.of("DEBUG", "VERBOSE", "NOTICE", "WARNING");
  private static final List<Level> LOG_LEVELS =
      List.of(Level.TRACE, Level.DEBUG, Level.INFO, Level.WARN);
  private static final int MAX_LOG_BYTES = 1024;
  private static final int TO_LOG = 1;
  private static final int TO_REPLICAS = 2;
  private static final CharMatcher LINE_BREAK = CharMatcher.anyOf("\r\n");

  private final CommandBridge bridge;
  private final Execution execution;

  RedisTable(CommandBridge bridge, Execution execution) {
    this.bridge = bridge;
    this.execution = execution;
  }

  /** What even a library that is being loaded may use. */
  static Library basics() {
    int version = 0;
    for (String part : Splitter.on('.').split(REDIS_VERSION)) {
      version = version << Byte.SIZE | Integer.parseInt(part);
    }
    Library redis =
        new Library()
            .text("REDIS_VERSION", REDIS_VERSION)
            .number("REDIS_VERSION_NUM", version)
            .function("log", RedisTable::log);
    LOG_NAMES.forEach(name -> redis.number("LOG_" + name, LOG_NAMES.indexOf(name)));
    return redis;
  }

  /** Puts the table among {@code globals}, and seals them. */
  static LuaTable publish(LuaTable redis, LuaTable globals) {
    globals.put(LuaString.name("redis"), redis);
    globals.put(LuaString.name("server"), redis);
    return Sandbox.seal(globals);
  }

  static LuaError error(String message) {
    return LuaError.of(errorReply("ERR " + message));
  }

  @SuppressWarnings("deprecation") // Scripts are named by SHA-1, however weak it is.
  static String sha1(LuaString text) {
    return Hashing.sha1().hashBytes(text.bytes()).toString();
  }

  Library forFunctions() {
    return basics()
        .function("call", args -> bridge.call(args, true))
        .function("pcall", args -> bridge.call(args, false))
        .function("acl_check_cmd", bridge::isPermitted)
        .function("setresp", this::setProtocol)
        .function("sha1hex", RedisTable::sha1Hex)
        .function("status_reply", args -> reply(args, text -> LuaTable.of(ReplyReader.OK, text)))
        .function("error_reply", args -> reply(args, RedisTable::codedError))
        .function("set_repl", RedisTable::setReplication)
        .number("REPL_NONE", 0)
        .number("REPL_AOF", TO_LOG)
        .number("REPL_SLAVE", TO_REPLICAS)
        .number("REPL_REPLICA", TO_REPLICAS)
        .number("REPL_ALL", TO_LOG | TO_REPLICAS);
  }

  /** Effects are always what is replicated, and no debugger is ever attached. */
  Library forScripts() {
    return forFunctions()
        .function("replicate_commands", _ -> true)
        .function("breakpoint", _ -> false)
        .function("debug", _ -> Values.NONE);
  }

  private Object setProtocol(Arguments args) {
    if (args.count() != 1) {
      throw error("redis.setresp() requires one argument.");
    }
    int version = looseInteger(args);
    if (version != 2 && version != 3) {
      throw error("RESP version must be 2 or 3.");
    }
    execution.useResp3(version == 3);
    return Values.NONE;
  }

  /** Only checks: a write kept from the replicas would be lost in a failover. */
  private static Object setReplication(Arguments args) {
    if (args.count() != 1) {
      throw error("redis.set_repl() requires one argument.");
    }
    if ((looseInteger(args) & ~(TO_LOG | TO_REPLICAS)) != 0) {
      throw error("Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.");
    }
    return Values.NONE;
  }

  private static int looseInteger(Arguments args) {
    return Values.toNumber(args.any(1)) == null ? 0 : args.integer(1);
  }

  private static Object sha1Hex(Arguments args) {
    if (args.count() != 1) {
      throw error("wrong number of arguments");
    }
    LuaString text = Values.toText(args.any(1));
    return LuaString.of(sha1(text == null ? LuaString.EMPTY : text));
  }

  private static Object reply(Arguments args, Function<LuaString, LuaTable> make) {
    return args.count() == 1 && args.any(1) instanceof LuaString text
        ? make.apply(text)
        : errorReply("ERR wrong number or type of arguments");
  }

  /** The first word is the error's code, unless it is the only word. */
  private static LuaTable codedError(LuaString given) {
    String text = given.beforeZero().toString().substring(given.peek(0) == '-' ? 1 : 0);
    int space = text.indexOf(' ');
    String code = space < 0 ? "ERR" : text.substring(0, space);
    return errorReply(code + " " + LINE_BREAK.trimFrom(text.substring(space + 1)));
  }

  static LuaTable errorReply(String text) {
    return LuaTable.of(BaseLibrary.ERR, LuaString.of(text));
  }

  private static Object log(Arguments args) {
    if (args.count() < 2) {
      throw error("redis.log() requires two arguments or more.");
    }
    if (Values.toNumber(args.any(1)) == null) {
      throw error("First argument must be a number (log level).");
    }
    int level = args.integer(1);
    if (level < 0 || level >= LOG_LEVELS.size()) {
      throw error("Invalid log level.");
    }
    Buffer message = new Buffer(args.meter());
    for (int i = 2; i <= args.count() && message.length() < MAX_LOG_BYTES; i++) {
      LuaString word = Values.toText(args.get(i));
      if (word != null) {
        message.put(i == 2 ? "" : " ").put(word, 0, Math.min(word.length(), MAX_LOG_BYTES));
      }
    }
    LOG.atLevel(LOG_LEVELS.get(level)).log("{}", new String(message.build().bytes(), UTF_8));
    return Values.NONE;
  }
}
