package dev.redoubt.sentinel.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.primitives.Longs;
import dev.redoubt.protocol.acl.User;
import dev.redoubt.protocol.acl.Users;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.sentinel.api.CommandTable.Refusal;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.function.Predicate;

/** The subcommands of {@code CLIENT} that show and close connections. */
final class ClientCommands {
  private final Collection<Session> sessions;
  private final Users users;

  ClientCommands(Collection<Session> sessions, Users users) {
    this.users = users;
    this.sessions = sessions;
  }

  void addTo(CommandTable table) {
    table.add("client|info", 2, (session, _) -> session.reply.verbatim(session.describe() + "\n"));
    table.add("client|list", -2, this::list);
    table.add("client|kill", -3, this::kill);
    table.help(
        "client",
        "ID, GETNAME, SETNAME <name>, SETINFO LIB-NAME|LIB-VER <value>: who this connection is.",
        "INFO, LIST [TYPE <type> | ID <id> ...]: details of this connection, or of many.",
        "KILL <ip:port> | KILL (ID|ADDR|LADDR|TYPE|USER|SKIPME <value>) ...: close connections.");
  }

  private void list(Session session, Args args) {
    Predicate<Session> wanted = _ -> true;
    if (args.count() == 4 && args.get(2).is("TYPE")) {
      wanted = ofType(args.get(3).toString());
    } else if (args.count() > 3 && args.get(2).is("ID")) {
      var ids = new HashSet<Long>();
      args.texts(3).forEach(word -> ids.add(id(word, "ERR Invalid client ID")));
      wanted = other -> ids.contains(other.id);
    } else if (args.count() > 2) {
      throw new Refusal(CommandTable.SYNTAX_ERROR);
    }
    session.reply.verbatim(
        sessions.stream().filter(wanted).map(other -> other.describe() + "\n").collect(joining()));
  }

  private void kill(Session session, Args args) {
    List<String> words = args.texts(2);
    if (words.size() > 1) {
      session.reply.integer(close(session, chosenBy(words, session)));
    } else if (close(session, other -> other.address().equals(words.getFirst())) > 0) {
      session.reply.ok();
    } else {
      throw new Refusal("ERR No such client");
    }
  }

  private int close(Session asker, Predicate<Session> chosen) {
    List<Session> victims = sessions.stream().filter(chosen).toList();
    victims.forEach(victim -> victim.dismiss(asker));
    return victims.size();
  }

  private Predicate<Session> chosenBy(List<String> filters, Session asker) {
    if (filters.size() % 2 != 0) {
      throw new Refusal(CommandTable.SYNTAX_ERROR);
    }
    var conditions = new HashMap<String, Predicate<Session>>();
    conditions.put("skipme", other -> other != asker);
    for (int at = 0; at < filters.size(); at += 2) {
      String filter = Ascii.toLowerCase(filters.get(at));
      conditions.put(filter, condition(filter, filters.get(at + 1), asker));
    }
    return other -> conditions.values().stream().allMatch(condition -> condition.test(other));
  }

  private Predicate<Session> condition(String filter, String value, Session asker) {
    return switch (filter) {
      case "id" -> {
        long id = id(value, "ERR client-id should be greater than 0");
        yield other -> other.id == id;
      }
      case "addr" -> other -> other.address().equals(value);
      case "laddr" -> other -> other.localAddress().equals(value);
      case "type" -> ofType(value);
      case "user" -> {
        User user = users.named(new String(value.getBytes(UTF_8), ISO_8859_1));
        if (user == null) {
          throw new Refusal("ERR No such user '" + value + "'");
        }
        yield other -> other.identity.user().equals(user);
      }
      case "skipme" ->
          switch (Ascii.toLowerCase(value)) {
            case "yes" -> other -> other != asker;
            case "no" -> _ -> true;
            default -> throw new Refusal(CommandTable.SYNTAX_ERROR);
          };
      default -> throw new Refusal(CommandTable.SYNTAX_ERROR);
    };
  }

  private static Predicate<Session> ofType(String type) {
    return switch (Ascii.toLowerCase(type)) {
      case "normal" -> other -> other.subscriptions.count() == 0;
      case "pubsub" -> other -> other.subscriptions.count() > 0;
      case "master", "replica", "slave" -> _ -> false;
      default -> throw new Refusal("ERR Unknown client type '" + type + "'");
    };
  }

  private static long id(String word, String error) {
    Long id = Longs.tryParse(word);
    if (id == null || id < 1) {
      throw new Refusal(error);
    }
    return id;
  }
}
