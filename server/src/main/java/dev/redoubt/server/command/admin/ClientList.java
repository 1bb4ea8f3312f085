package dev.redoubt.server.command.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.acl.User;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.Clients;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.RequestLimits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Chooses connections, for {@code CLIENT LIST} and {@code CLIENT KILL}. */
final class ClientList {
  private static final Slice LINE_END = Slice.constant("\n");

  private ClientList() {}

  static void list(Call call) {
    Reply reply = call.reply();
    long start = reply.mark();
    for (Client client : listed(call)) {
      reply.buffer().append(client.describe().getBytes(UTF_8));
      reply.buffer().append(LINE_END);
    }
    reply.verbatimAt(start);
  }

  private static List<Client> listed(Call call) {
    Clients clients = call.engine().clients();
    if (call.count() == 2) {
      return clients.matching(_ -> true);
    }
    if (call.count() == 4 && call.arg(2).is("TYPE")) {
      return clients.matching(ofType(call.arg(3)));
    }
    if (call.count() == 3 || !call.arg(2).is("ID")) {
      throw CommandException.syntax();
    }
    RequestLimits.boundReply(call);
    List<Client> named = new ArrayList<>();
    for (int i = 3; i < call.count(); i++) {
      long id = call.integer(i, Long.MIN_VALUE, Long.MAX_VALUE, "ERR Invalid client ID");
      named.addAll(clients.matchingId(id));
    }
    return named;
  }

  static void kill(Call call) {
    Clients clients = call.engine().clients();
    if (call.count() == 3) {
      if (close(call, clients.matching(filter(call, "ADDR", 2))) == 0) {
        throw new CommandException("ERR No such client");
      }
      call.reply().ok();
      return;
    }
    // A filter that is given twice counts as it was last given.
    Map<String, Predicate<Client>> filters = new LinkedHashMap<>();
    long id = 0;
    for (int i = 2; i < call.count(); i += 2) {
      String name = Ascii.toUpperCase(call.arg(i).toLatin1());
      if (name.equals("ID")) {
        id = call.integer(i + 1, 1, Long.MAX_VALUE, "ERR client-id should be greater than 0");
      } else {
        filters.put(name, filter(call, name, i + 1));
      }
    }
    filters.putIfAbsent("SKIPME", client -> client.id() != call.client().id());
    Predicate<Client> all = filters.values().stream().reduce(Predicate::and).orElseThrow();
    List<Client> chosen =
        id == 0 ? clients.matching(all) : clients.matchingId(id).stream().filter(all).toList();
    call.reply().integer(close(call, chosen));
  }

  private static Predicate<Client> filter(Call call, String name, int at) {
    Slice value = call.arg(at);
    String text = value.toLatin1();
    return switch (name) {
      case "TYPE" -> ofType(value);
      case "ADDR" -> client -> client.address().equals(text);
      case "LADDR" -> client -> client.localAddress().equals(text);
      case "USER" -> {
        User user = call.engine().gate().users().named(text);
        if (user == null) {
          throw new CommandException("ERR No such user '" + text + "'");
        }
        yield client -> client.user().equals(user);
      }
      case "SKIPME" -> {
        if (!value.is("YES") && !value.is("NO")) {
          throw CommandException.syntax();
        }
        yield client -> value.is("NO") || client.id() != call.client().id();
      }
      case "MAXAGE" -> {
        long seconds =
            call.integer(
                at, Long.MIN_VALUE, Long.MAX_VALUE, "ERR maxage is not an integer or out of range");
        if (seconds < 1) {
          throw new CommandException("ERR maxage should be greater than 0");
        }
        yield client -> (call.now() - client.connectedMillis()) / 1000 >= seconds;
      }
      default -> throw CommandException.syntax();
    };
  }

  private static Predicate<Client> ofType(Slice type) {
    return switch (Ascii.toUpperCase(type.toLatin1())) {
      case "NORMAL" ->
          client ->
              client.kind() == Client.Kind.NORMAL
                  && !client.isReplica()
                  && !client.listening().isSubscribed();
      case "MASTER" -> client -> client.kind() == Client.Kind.PRIMARY;
      case "REPLICA", "SLAVE" -> Client::isReplica;
      case "PUBSUB" -> client -> client.listening().isSubscribed();
      default -> throw new CommandException("ERR Unknown client type '" + type.toLatin1() + "'");
    };
  }

  private static int close(Call call, List<Client> chosen) {
    chosen.forEach(client -> client.dismiss(call.client()));
    return chosen.size();
  }
}
