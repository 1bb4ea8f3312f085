package dev.redoubt.sentinel.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.sentinel.api.CommandTable.Refusal;
import dev.redoubt.sentinel.config.Option;
import dev.redoubt.sentinel.config.SentinelConfig;
import dev.redoubt.sentinel.net.Groups;
import dev.redoubt.sentinel.scripts.ScriptQueue;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;

/** The commands about the sentinel as a whole. */
final class ProcessCommands {
  private static final Set<String> SHUTDOWN_OPTIONS = Set.of("save", "nosave", "now", "force");

  private final SentinelConfig config;
  private final Groups groups;
  private final ScriptQueue scripts;
  private final Runnable onShutdown;

  ProcessCommands(SentinelParts parts) {
    config = parts.config();
    groups = parts.groups();
    scripts = parts.scripts();
    onShutdown = parts.onShutdown();
  }

  void addTo(CommandTable table) {
    table.add("role", 1, this::role);
    table.add("shutdown", -1, this::shutdown);
    table.add("sentinel|myid", 2, (session, _) -> session.reply.bulk(config.get(Option.MYID)));
    table.add("sentinel|config", -4, this::configure);
    table.add("sentinel|flushconfig", 2, this::flush);
    table.add("sentinel|pending-scripts", 2, this::pendingScripts);
    table.refuse("publish", 3, "ERR Only HELLO messages are accepted by Sentinel instances.");
    table.refuse(
        "sentinel|is-master-down-by-addr",
        6,
        "ERR Redoubt's sentinels agree over gRPC, and cannot be mixed with Redis's");
  }

  private void role(Session session, Args args) {
    session.reply.array(2);
    session.reply.bulk("sentinel");
    session.reply.array(groups.all().size());
    groups.all().forEach(group -> session.reply.bulk(group.name()));
  }

  private void shutdown(Session session, Args args) {
    var options = new HashSet<>(args.texts(1).stream().map(Ascii::toLowerCase).toList());
    if (options.equals(Set.of("abort"))) {
      throw new Refusal("ERR No shutdown in progress.");
    }
    if (!SHUTDOWN_OPTIONS.containsAll(options) || options.containsAll(Set.of("save", "nosave"))) {
      throw new Refusal(CommandTable.SYNTAX_ERROR);
    }
    session.closing = true;
    onShutdown.run();
  }

  private void flush(Session session, Args args) {
    config.flush();
    session.reply.ok();
  }

  private void configure(Session session, Args args) {
    if (args.get(2).is("GET")) {
      getOptions(session.reply, args.texts(3));
    } else if (args.get(2).is("SET") && args.count() > 4) {
      setOptions(CommandTable.texts(args, 3));
      session.reply.ok();
    } else {
      throw new Refusal(
          "ERR Only SENTINEL CONFIG GET <param> [<param> <param> ...] / SET <param> <value>"
              + " [<param> <value> ...] are supported.");
    }
  }

  private void getOptions(Reply reply, List<String> patterns) {
    var found = new LinkedHashMap<String, Object>();
    for (String pattern : patterns) {
      for (Option option : Option.values()) {
        if (option.scope() == Option.Scope.SENTINEL
            && Patterns.matches(Ascii.toLowerCase(pattern).getBytes(UTF_8), option.toString())) {
          found.put(option.toString(), config.get(option));
        }
      }
    }
    Fields.write(reply, found);
  }

  private void setOptions(List<String> words) {
    var changes = new EnumMap<Option, String>(Option.class);
    for (int at = 0; at < words.size(); at += 2) {
      String name = words.get(at);
      Option option =
          Option.named(name)
              .filter(found -> found.scope() == Option.Scope.SENTINEL)
              .orElseThrow(
                  () -> new Refusal("ERR Invalid argument '" + name + "' to SENTINEL CONFIG SET"));
      if (changes.containsKey(option)) {
        throw new Refusal("ERR Duplicate argument '" + name + "' to SENTINEL CONFIG SET");
      }
      if (at + 1 == words.size()) {
        throw new Refusal("ERR Missing argument '" + name + "' value");
      }
      String value = words.get(at + 1);
      try {
        changes.put(option, option.check(value));
      } catch (IllegalArgumentException e) {
        throw new Refusal(
            "ERR Invalid value '%s' to SENTINEL CONFIG SET '%s'".formatted(value, name));
      }
    }
    groups.set(changes);
  }

  private void pendingScripts(Session session, Args args) {
    Reply reply = session.reply;
    List<ScriptQueue.Pending> pending = scripts.pending();
    reply.array(pending.size());
    for (ScriptQueue.Pending script : pending) {
      reply.map(5);
      reply.bulk("argv");
      reply.array(script.command().size());
      script.command().forEach(reply::bulk);
      reply.bulk("flags");
      reply.bulk(script.isRunning() ? "running" : "scheduled");
      reply.bulk("pid");
      reply.bulk(script.pid());
      reply.bulk(script.isRunning() ? "run-time" : "run-delay");
      reply.bulk(script.millis());
      reply.bulk("retry-num");
      reply.bulk(script.tries());
    }
  }
}
