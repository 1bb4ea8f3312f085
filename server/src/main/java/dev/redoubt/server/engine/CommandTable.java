package dev.redoubt.server.engine;

import com.google.common.base.Ascii;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.config.CommandNames;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.declaration.OutOfScope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every command of a node. It is filled before the node listens; then any thread may read it. */
public final class CommandTable {
  private static final Logger LOG = LoggerFactory.getLogger(CommandTable.class);

  /** What replicas and sentinels send to the client port. */
  private static final List<String> SENT_BY_PEERS =
      List.of("auth", "info", "ping", "psync", "replconf");

  private final CommandIndex commands = new CommandIndex();
  private final Map<String, Command> byName = new HashMap<>();

  /** By the names that clients use, which {@code rename-command} may change. */
  private CommandIndex offered = commands;

  private Map<String, String> ownNames = Map.of();

  /** Made when it is first asked for. */
  private volatile @Nullable List<Command> withSubcommands;

  /** {@code group} is the one that {@code COMMAND DOCS} shows, such as {@code sorted-set}. */
  public CommandFamily family(String group, Category... categories) {
    return new CommandFamily(this, group, categories);
  }

  /** Those that clients can call, without subcommands. */
  public List<Command> all() {
    return offered.all();
  }

  /** Each command followed by its subcommands. */
  public List<Command> withSubcommands() {
    List<Command> listed = withSubcommands;
    if (listed == null) {
      listed =
          all().stream()
              .flatMap(command -> Stream.concat(Stream.of(command), command.subcommands().stream()))
              .toList();
      withSubcommands = listed;
    }
    return listed;
  }

  /** By {@link Command#name}. */
  public @Nullable Command named(String name) {
    return byName.get(name);
  }

  /** As {@link #named}, but by the name that clients use. */
  public @Nullable Command offeredAs(String name) {
    String top = name.substring(0, (name + "|").indexOf('|'));
    String own = ownNames.get(top);
    return own == null ? null : named(own + name.substring(top.length()));
  }

  /** The command or subcommand that a client's words from {@code first} on ask for. */
  public @Nullable Command find(Args args, int first) {
    return withSubcommand(offered.find(args.get(first)), args, first);
  }

  /**
   * The command or subcommand of a request. Our logs and primaries use a command's own name
   * whatever clients call it, and those of Redis may use the new one.
   */
  public @Nullable Command find(Client client, Args args) {
    Command own =
        offered != commands && client.kind() == Client.Kind.PRIMARY
            ? commands.find(args.get(0))
            : null;
    return own == null ? find(args, 0) : withSubcommand(own, args, 0);
  }

  /** Applies the {@code rename-command} lines, once every command has been declared. */
  public void rename(Settings settings) {
    List<String> declared = commands.all().stream().map(Command::name).toList();
    ownNames =
        CommandNames.offered(settings, declared, name -> OutOfScope.featureOf(name).isPresent());
    List<String> changed =
        declared.stream().filter(name -> !name.equals(ownNames.get(name))).toList();
    if (changed.isEmpty()) {
      return;
    }
    offered = new CommandIndex();
    withSubcommands = null;
    ownNames.forEach((name, own) -> offered.add(name, Objects.requireNonNull(named(own))));
    for (String name : changed) {
      Command command = Objects.requireNonNull(named(name));
      command.nameInLog = Slice.constant(Ascii.toUpperCase(name));
      command.subcommands().forEach(subcommand -> subcommand.nameInLog = command.nameInLog);
      if (SENT_BY_PEERS.contains(name)) {
        LOG.warn("Replicas or sentinels need the command '{}' under its own name", name);
      }
    }
  }

  boolean hasCommand(Slice name) {
    return offered.find(name) != null;
  }

  private static @Nullable Command withSubcommand(@Nullable Command command, Args args, int first) {
    return command == null || command.subcommands.isEmpty() || args.count() == first + 1
        ? command
        : command.subcommands.find(args.get(first + 1));
  }

  void add(Command command) {
    String name = command.name();
    int bar = name.indexOf('|');
    CommandIndex index =
        bar < 0 ? commands : Objects.requireNonNull(named(name.substring(0, bar))).subcommands;
    index.add(name.substring(bar + 1), command);
    byName.put(name, command);
    withSubcommands = null;
  }
}
