package dev.redoubt.sentinel.api;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.resp.Args;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** Commands by name. A subcommand is named as Redis names it, {@code sentinel|master}. */
final class CommandTable {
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

  private final Map<String, Command> commands = new HashMap<>();
  private final Set<String> containers = new HashSet<>();

  void add(String name, int arity, BiConsumer<Session, Args> handler) {
    commands.put(name, new Command(name, arity, handler));
    if (name.contains("|")) {
      containers.add(name.substring(0, name.indexOf('|')));
    }
  }

  /** Returns the command of a request that has the right number of words. */
  Command find(Args args) {
    String name = Ascii.toLowerCase(args.get(0).toLatin1());
    Command command;
    if (!containers.contains(name)) {
      command = name.contains("|") ? null : commands.get(name);
      if (command == null) {
        throw unknownCommand(args);
      }
    } else if (args.count() == 1) {
      throw wrongArity(name);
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
