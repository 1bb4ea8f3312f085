package dev.redoubt.server.engine;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.server.declaration.Category;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every command of a node. It is filled before the node listens; then any thread may read it. */
public final class CommandTable {
  private final CommandIndex commands = new CommandIndex();
  private final Map<String, Command> byName = new HashMap<>();

  /** {@code group} is the one that {@code COMMAND DOCS} shows, such as {@code sorted-set}. */
  public CommandFamily family(String group, Category... categories) {
    return new CommandFamily(this, group, categories);
  }

  /** Without subcommands, in the order of declaration. */
  public List<Command> all() {
    return commands.all();
  }

  /** Each command followed by its subcommands. */
  public List<Command> withSubcommands() {
    return all().stream()
        .flatMap(command -> Stream.concat(Stream.of(command), command.subcommands().stream()))
        .toList();
  }

  /** By {@link Command#name}. */
  public @Nullable Command named(String name) {
    return byName.get(name);
  }

  /** The command or subcommand that the words from {@code first} on ask for. */
  public @Nullable Command find(Args args, int first) {
    Command command = commands.find(args.get(first));
    return command == null || command.subcommands.isEmpty() || args.count() == first + 1
        ? command
        : command.subcommands.find(args.get(first + 1));
  }

  boolean hasCommand(Slice name) {
    return commands.find(name) != null;
  }

  void add(Command command) {
    String name = command.name();
    int bar = name.indexOf('|');
    CommandIndex index =
        bar < 0 ? commands : Objects.requireNonNull(named(name.substring(0, bar))).subcommands;
    index.add(name.substring(bar + 1), command);
    byName.put(name, command);
  }
}
