package dev.redoubt.sentinel.api;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.sentinel.api.CommandTable.Command;
import java.util.Collection;
import java.util.List;

/**
 * {@code COMMAND}. There is no {@code COMMAND DOCS}, and so redis-cli shows the hints that it was
 * built with.
 */
final class CatalogCommands {
  private final CommandTable table;

  CatalogCommands(CommandTable table) {
    this.table = table;
  }

  void add() {
    table.add("command", -1, (session, _) -> describe(session.reply, table.topNames()));
    table.add("command|count", 2, (session, _) -> session.reply.integer(table.topNames().size()));
    table.add("command|list", 2, this::list);
    table.add("command|info", -2, this::info);
    table.help(
        "command",
        "(no subcommand), INFO [<name> ...]: the arity and subcommands of commands.",
        "COUNT, LIST: how many commands there are, and their names.");
  }

  private void list(Session session, Args args) {
    session.reply.array(table.names().size());
    table.names().forEach(session.reply::bulk);
  }

  private void info(Session session, Args args) {
    List<String> names = args.texts(2).stream().map(Ascii::toLowerCase).toList();
    describe(session.reply, names.isEmpty() ? table.topNames() : names);
  }

  private void describe(Reply reply, Collection<String> names) {
    reply.array(names.size());
    for (String name : names) {
      Command command = table.get(name);
      if (command == null) {
        reply.nil();
      } else {
        describe(reply, command);
      }
    }
  }

  /** A sentinel has no keys, which is all that clients look for in the other fields. */
  private void describe(Reply reply, Command command) {
    reply.array(10);
    reply.bulk(command.name());
    reply.integer(command.arity());
    reply.set(0); // Flags.
    reply.integer(0); // The first key, the last, and the step between them.
    reply.integer(0);
    reply.integer(0);
    reply.set(0); // Categories, tips and key specifications.
    reply.set(0);
    reply.set(0);
    describe(reply, table.subcommandsOf(command.name()));
  }
}
