package dev.redoubt.sentinel.api;

import dev.redoubt.protocol.auth.Gate;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.session.SubscribedMode;
import dev.redoubt.sentinel.api.CommandTable.Command;
import dev.redoubt.sentinel.api.CommandTable.Refusal;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Set;

/** Every command of a sentinel, and who may send each when. */
final class Commands {
  private static final Set<String> BEFORE_AUTH = Set.of("auth", "hello", "quit");

  private final CommandTable table = new CommandTable();

  Commands(Gate gate, SentinelParts parts, Collection<Session> sessions) {
    var info = new SentinelInfo(parts, sessions);
    new SessionCommands(gate).addTo(table);
    new ClientCommands(sessions).addTo(table);
    new SentinelCommands(parts.groups(), parts.config()).addTo(table);
    new GroupCommands(parts.groups(), parts.config()).addTo(table);
    new ProcessCommands(parts).addTo(table);
    new CatalogCommands(table).add();
    table.add("subscribe", -2, (session, args) -> session.subscriptions.subscribe(args, false));
    table.add("psubscribe", -2, (session, args) -> session.subscriptions.subscribe(args, true));
    table.add("unsubscribe", -1, (session, args) -> session.subscriptions.unsubscribe(args, false));
    table.add("punsubscribe", -1, (session, args) -> session.subscriptions.unsubscribe(args, true));
    table.add("info", -1, (session, args) -> session.reply.verbatim(info.render(args.texts(1))));
  }

  /** Returns false if the request is held: it has no reply yet, and must be executed again. */
  boolean execute(Session session, Args args) {
    try {
      Command command = table.find(args);
      if (!session.authenticated && !BEFORE_AUTH.contains(command.name())) {
        throw new Refusal(Gate.NO_AUTH);
      }
      String unfit =
          session.subscriptions.isExclusive() ? SubscribedMode.refusal(command.name()) : null;
      if (unfit != null) {
        throw new Refusal(unfit);
      }
      session.noteCommand(command.name());
      command.handler().accept(session, args);
    } catch (Refusal refusal) {
      session.reply.error(String.valueOf(refusal.getMessage()));
    } catch (UncheckedIOException e) {
      session.reply.error("ERR Failed to save config file: " + e.getMessage());
    }
    return !session.isHeld();
  }
}
