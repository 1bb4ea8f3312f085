package dev.redoubt.sentinel.api;

import dev.redoubt.protocol.auth.Gate;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.session.Handshake;
import dev.redoubt.protocol.session.SubscribedMode;
import dev.redoubt.sentinel.api.CommandTable.Refusal;

/** What clients send to set up and check a connection. */
final class SessionCommands {
  static final String MODE = "sentinel";

  private final Handshake handshake;

  SessionCommands(Gate gate) {
    handshake = new Handshake(gate, MODE, Refusal::new);
  }

  void addTo(CommandTable table) {
    table.add("ping", -1, SessionCommands::ping);
    table.add("auth", -2, (session, args) -> handshake.auth(session, args, session.reply));
    table.add("hello", -1, (session, args) -> handshake.hello(session, args, session.reply, null));
    table.add("quit", -1, SessionCommands::quit);
    table.add("client|id", 2, (session, _) -> session.reply.integer(session.id));
    table.add("client|getname", 2, SessionCommands::getName);
    table.add("client|setname", 3, this::setName);
    table.add("client|setinfo", 4, this::setInfo);
  }

  private static void ping(Session session, Args args) {
    if (args.count() > 2) {
      throw CommandTable.wrongArity("ping");
    }
    SubscribedMode.ping(args, session.reply, session.subscriptions.isExclusive());
  }

  private static void quit(Session session, Args args) {
    session.reply.ok();
    session.closing = true;
  }

  private static void getName(Session session, Args args) {
    if (session.name.isEmpty()) {
      session.reply.nil();
    } else {
      session.reply.bulk(session.name);
    }
  }

  private void setName(Session session, Args args) {
    session.name = handshake.name(args.get(2));
    session.reply.ok();
  }

  private void setInfo(Session session, Args args) {
    String option = CommandTable.quote(args, 2);
    if (args.get(2).is("LIB-NAME")) {
      session.libraryName = handshake.label(args.get(3), option);
    } else if (args.get(2).is("LIB-VER")) {
      session.libraryVersion = handshake.label(args.get(3), option);
    } else {
      throw new Refusal("ERR Unrecognized option '" + option + "'");
    }
    session.reply.ok();
  }
}
