package dev.redoubt.server.command.admin;

import static dev.redoubt.server.declaration.Flag.LOADING;
import static dev.redoubt.server.declaration.Flag.STALE;

import com.google.common.base.Ascii;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.command.Help;
import dev.redoubt.server.command.Names;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.declaration.KeySpec;
import dev.redoubt.server.declaration.KeyUse;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Command;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.engine.Declaration;
import dev.redoubt.server.engine.RequestLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code COMMAND}: the declarations, as client libraries and redis-cli read them. */
final class CommandListing {
  private final KeptEntries<Command> infos = new KeptEntries<>(CommandInfo::write);
  private final KeptEntries<Command> docs = new KeptEntries<>(CommandDocs::write);

  /** Some clients ask for all on each connection, and one copy is quicker than hundreds. */
  private final KeptEntries<CommandTable> allInfos =
      new KeptEntries<>((reply, table) -> writeInfos(reply, table.all()));

  private CommandListing() {}

  static void declare(CommandTable table) {
    CommandListing listing = new CommandListing();
    CommandFamily family = table.family("server", Category.CONNECTION);
    family
        .command("COMMAND", "Gives the arity, flags and keys of every command.")
        .flags(LOADING, STALE)
        .arity(-1)
        .runs(call -> listing.allInfos.write(call.reply(), table));
    subcommand(family, "INFO [command-name...]", "Gives the arity, flags and keys of commands.")
        .runs(call -> listing.writeInfos(call.reply(), asked(call)));
    subcommand(family, "DOCS [command-name...]", "Gives the summaries and arguments of commands.")
        .runs(listing::docs);
    subcommand(family, "COUNT", "Counts the commands.")
        .runs(call -> call.reply().integer(table.all().size()));
    subcommand(
            family,
            "LIST [FILTERBY <MODULE module-name|ACLCAT category|PATTERN pattern>]",
            "Names the commands and subcommands.")
        .runs(CommandListing::list);
    subcommand(family, "GETKEYS command [arg...]", "Picks the keys out of a request.")
        .runs(call -> keys(call, false));
    subcommand(
            family,
            "GETKEYSANDFLAGS command [arg...]",
            "Picks the keys out of a request, with their uses.")
        .runs(call -> keys(call, true));
    Help.declare(family, "COMMAND");
  }

  private static Declaration subcommand(CommandFamily family, String usage, String summary) {
    return family.command("COMMAND|" + usage, summary).flags(LOADING, STALE);
  }

  /** The commands that the arguments name, with null for an unknown one, or else all. */
  private static List<? extends @Nullable Command> asked(Call call) {
    CommandTable table = call.engine().commands();
    if (call.count() <= 2) {
      return table.all();
    }
    RequestLimits.boundReply(call);
    List<@Nullable Command> named = new ArrayList<>();
    for (int i = 2; i < call.count(); i++) {
      named.add(table.offeredAs(Ascii.toLowerCase(call.arg(i).toLatin1())));
    }
    return named;
  }

  private void writeInfos(Reply reply, List<? extends @Nullable Command> commands) {
    reply.array(commands.size());
    for (Command command : commands) {
      if (command == null) {
        reply.nil();
      } else {
        infos.write(reply, command);
      }
    }
  }

  private void docs(Call call) {
    var commands = asked(call).stream().filter(Objects::nonNull).toList();
    call.reply().map(commands.size());
    commands.forEach(command -> docs.write(call.reply(), command));
  }

  private static void list(Call call) {
    List<Command> all = call.engine().commands().withSubcommands();
    List<String> names = call.count() == 2 ? namesOf(all.stream()) : filtered(call, all);
    call.reply().array(names.size());
    names.forEach(call.reply()::bulk);
  }

  private static List<String> filtered(Call call, List<Command> all) {
    if (call.count() != 5 || !call.arg(2).is("FILTERBY")) {
      throw CommandException.syntax();
    }
    Slice value = call.arg(4);
    return switch (Ascii.toUpperCase(call.arg(3).toLatin1())) {
      case "MODULE" -> List.of();
      case "PATTERN" -> Names.matching(value, namesOf(all.stream()));
      case "ACLCAT" -> namesOf(all.stream().filter(command -> isIn(command, value)));
      default -> throw CommandException.syntax();
    };
  }

  private static boolean isIn(Command command, Slice category) {
    return command.categories().stream().anyMatch(own -> category.is(own.name()));
  }

  private static List<String> namesOf(Stream<Command> commands) {
    return commands.map(Command::name).toList();
  }

  private static void keys(Call call, boolean withUses) {
    int nameAt = 2;
    Reply reply = call.reply();
    long start = reply.mark();
    long found = 0;
    Command command = commandWithKeys(call, nameAt);
    for (KeySpec keys : command.keys()) {
      int first = keys.start(call.args(), nameAt);
      int end = keys.end(call.args(), nameAt);
      if (end <= first && keys.keyword() == null && !command.has(Flag.NO_MANDATORY_KEYS)) {
        throw new CommandException("ERR Invalid arguments specified for command");
      }
      for (int i = first; i < end; i += keys.step(), found++) {
        if (withUses) {
          reply.array(2);
          reply.bulk(call.arg(i));
          CommandInfo.writeWords(reply, command.useOf(keys, call.args(), nameAt).flags());
        } else {
          reply.bulk(call.arg(i));
        }
      }
    }
    reply.arrayAt(start, found);
  }

  private static Command commandWithKeys(Call call, int nameAt) {
    Command command = call.engine().commands().find(call.args(), nameAt);
    if (command == null) {
      throw new CommandException("ERR Invalid command specified");
    }
    if (command.keys().stream().allMatch(keys -> keys.use() == KeyUse.CHANNEL)) {
      throw new CommandException("ERR The command has no key arguments");
    }
    if (!command.takes(call.count() - nameAt)) {
      throw new CommandException("ERR Invalid number of arguments specified for command");
    }
    return command;
  }
}
