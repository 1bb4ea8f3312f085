package dev.redoubt.sentinel.api;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import dev.redoubt.protocol.config.CommandNames;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.resp.Args;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Commands by name. A subcommand is named as Redis names it, {@code sentinel|master}. */
final class CommandTable {
  static final String SYNTAX_ERROR = "ERR syntax error";

  /** How much of a client's words an error repeats. */
  private static final int MAX_QUOTED_BYTES = 128;

  /**
   * A command.
   *
   * @param arity the number of words, name included, or its negative for a minimum
   */
  record Command(String name, int arity, BiConsumer<Session, Args> handler) {}

  /** The message is the error reply. */
  static final class Refusal extends RuntimeException {
    Refusal(String reply) {
      super(reply, null, false, false);
    }
  }

  private final Map<String, Command> commands = new TreeMap<>();
  private final Set<String> containers = new HashSet<>();

  /** By the names that clients use. */
  private Map<String, String> ownNames = Map.of();

  void add(String name, int arity, BiConsumer<Session, Args> handler) {
    commands.put(name, new Command(name, arity, handler));
    if (name.contains("|")) {
      String container = name.substring(0, name.indexOf('|'));
      containers.add(container);
      // Alone, a container has too few words, and so its handler never runs.
      commands.putIfAbsent(container, new Command(container, -2, (_, _) -> {}));
    }
  }

  /** Adds a command of Redis Sentinel's that has no meaning here. */
  void refuse(String name, int arity, String error) {
    add(name, arity, (session, _) -> session.reply.error(error));
  }

  /** Adds the {@code HELP} of a command that has subcommands. */
  void help(String container, String... lines) {
    add(
        container + "|help",
        2,
        (session, _) -> {
          session.reply.array(1L + lines.length);
          session.reply.status(
              Ascii.toUpperCase(container) + " <subcommand> [<arg> ...]. Subcommands are:");
          List.of(lines).forEach(session.reply::status);
        });
  }

  /** Applies the {@code rename-command} lines, once every command has been added. */
  void rename(Settings settings) {
    ownNames = CommandNames.offered(settings, topNames(), _ -> false);
  }

  @Nullable Command get(String name) {
    return commands.get(name);
  }

  Set<String> names() {
    return commands.keySet();
  }

  List<String> topNames() {
    return names().stream().filter(name -> !name.contains("|")).toList();
  }

  List<String> subcommandsOf(String container) {
    return names().stream().filter(name -> name.startsWith(container + "|")).toList();
  }

  /** Returns the command of a request that has the right number of words. */
  Command find(Args args) {
    String name = ownNames.getOrDefault(Ascii.toLowerCase(args.get(0).toLatin1()), "");
    Command command;
    if (!containers.contains(name) || args.count() == 1) {
      command = commands.get(name);
      if (command == null) {
        throw unknownCommand(args);
      }
    } else {
      command = commands.get(name + "|" + Ascii.toLowerCase(args.get(1).toLatin1()));
      if (command == null) {
        throw new Refusal(
            "ERR unknown subcommand '%s'. Try %s HELP."
                .formatted(quote(args, 1), Ascii.toUpperCase(name)));
      }
    }
    if (command.arity() > 0 ? args.count() != command.arity() : args.count() < -command.arity()) {
      throw wrongArity(command.name());
    }
    return command;
  }

  static Refusal wrongArity(String name) {
    return new Refusal("ERR wrong number of arguments for '" + name + "' command");
  }

  /** Returns words that are to be kept, which must not be altered by reading them as text. */
  static List<String> texts(Args args, int first) {
    if (!args.from(first).stream().allMatch(word -> Utf8.isWellFormed(word.toBytes()))) {
      throw new Refusal("ERR argument must be valid UTF-8");
    }
    return args.texts(first);
  }

  static String quote(Args args, int index) {
    return Ascii.truncate(args.get(index).toCString(), MAX_QUOTED_BYTES, "");
  }

  private static Refusal unknownCommand(Args args) {
    var quoted = new StringBuilder();
    for (int i = 1; i < args.count() && quoted.length() < MAX_QUOTED_BYTES; i++) {
      quoted.append('\'').append(quote(args, i)).append("' ");
    }
    String rest = quoted.isEmpty() ? "" : ", with args beginning with: " + quoted;
    return new Refusal("ERR unknown command '" + quote(args, 0) + "'" + rest);
  }
}
