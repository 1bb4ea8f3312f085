package dev.redoubt.sentinel.api;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import dev.redoubt.protocol.auth.Gate;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.sentinel.api.CommandTable.Refusal;

/** What clients send to set up and check a connection. */
final class SessionCommands {
  private static final CharMatcher PRINTABLE = CharMatcher.inRange('!', '~');

  private final Gate gate;

  SessionCommands(Gate gate) {
    this.gate = gate;
  }

  void addTo(CommandTable table) {
    table.add("ping", -1, SessionCommands::ping);
    table.add("auth", -2, this::auth);
    table.add("hello", -1, this::hello);
    table.add("quit", -1, SessionCommands::quit);
    table.add("client|id", 2, (session, _) -> session.reply.integer(session.id));
    table.add("client|getname", 2, SessionCommands::getName);
    table.add("client|setname", 3, SessionCommands::setName);
    table.add("client|setinfo", 4, SessionCommands::setInfo);
  }

  private static void ping(Session session, Args args) {
    if (args.count() > 2) {
      throw CommandTable.wrongArity("ping");
    }
    if (session.subscriptions.isExclusive()) {
      session.reply.array(2);
      session.reply.bulk("pong");
      session.reply.bulk(args.count() == 2 ? args.get(1).toBytes() : new byte[0]);
    } else if (args.count() == 2) {
      session.reply.bulk(args.get(1));
    } else {
      session.reply.status("PONG");
    }
  }

  private void auth(Session session, Args args) {
    if (args.count() > 3) {
      throw new Refusal("ERR syntax error");
    }
    if (args.count() == 3) {
      signIn(session, args, 1);
    } else if (!gate.requiresPassword()) {
      throw new Refusal(Gate.NO_PASSWORD_SET);
    } else if (!gate.accepts(args.get(1).toBytes())) {
      throw new Refusal(Gate.WRONG_PASSWORD);
    }
    session.authenticated = true;
    session.reply.ok();
  }

  private void hello(Session session, Args args) {
    Reply reply = session.reply;
    boolean resp3 = args.count() > 1 ? asksForResp3(args) : reply.isResp3();
    String name = session.name;
    int at = 2;
    while (at < args.count()) {
      if (args.get(at).is("AUTH") && at + 2 < args.count()) {
        signIn(session, args, at + 1);
        at += 3;
      } else if (args.get(at).is("SETNAME") && at + 1 < args.count()) {
        name = validName(args, at + 1);
        at += 2;
      } else {
        throw new Refusal(
            "ERR Syntax error in HELLO option '" + CommandTable.quote(args, at) + "'");
      }
    }
    if (!session.authenticated) {
      throw new Refusal(
          "NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO"
              + " <proto> AUTH <user> <pass> option can be used to authenticate the client and"
              + " select the RESP protocol version at the same time");
    }
    session.name = name;
    reply.useResp3(resp3);
    greet(session);
  }

  private static boolean asksForResp3(Args args) {
    Long version = Longs.tryParse(args.get(1).toLatin1());
    if (version == null) {
      throw new Refusal("ERR Protocol version is not an integer or out of range");
    }
    if (version != 2 && version != 3) {
      throw new Refusal("NOPROTO unsupported protocol version");
    }
    return version == 3;
  }

  private static void greet(Session session) {
    Reply reply = session.reply;
    reply.map(6);
    reply.bulk("server");
    reply.bulk("redis");
    reply.bulk("version");
    reply.bulk(Info.REDIS_VERSION);
    reply.bulk("proto");
    reply.integer(reply.isResp3() ? 3 : 2);
    reply.bulk("id");
    reply.integer(session.id);
    reply.bulk("mode");
    reply.bulk("sentinel");
    reply.bulk("modules");
    reply.array(0);
  }

  private void signIn(Session session, Args args, int userAt) {
    if (!gate.accepts(args.get(userAt).toBytes(), args.get(userAt + 1).toBytes())) {
      throw new Refusal(Gate.WRONG_PASSWORD);
    }
    session.authenticated = true;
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

  private static void setName(Session session, Args args) {
    session.name = validName(args, 2);
    session.reply.ok();
  }

  /** Libraries announce themselves; nothing on a sentinel shows it. */
  private static void setInfo(Session session, Args args) {
    if (!args.get(2).is("LIB-NAME") && !args.get(2).is("LIB-VER")) {
      throw new Refusal("ERR Unrecognized option '" + CommandTable.quote(args, 2) + "'");
    }
    session.reply.ok();
  }

  private static String validName(Args args, int index) {
    String name = args.get(index).toLatin1();
    if (!PRINTABLE.matchesAllOf(name)) {
      throw new Refusal("ERR Client names cannot contain spaces, newlines or special characters.");
    }
    return name;
  }
}
