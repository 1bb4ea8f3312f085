package dev.redoubt.server.command.admin;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.acl.User;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.CommandException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Chooses connections, for {@code CLIENT LIST} and {@code CLIENT KILL}. */
final class ClientList {
  private ClientList() {}

  static void list(Call call) {
    Stream<Client> clients = call.engine().clients().withReplicas().stream();
    if (call.count() == 4 && call.arg(2).is("TYPE")) {
      clients = clients.filter(ofType(call.arg(3)));
    } else if (call.count() > 3 && call.arg(2).is("ID")) {
      Set<Long> ids = new HashSet<>();
      for (int i = 3; i < call.count(); i++) {
        ids.add(call.integer(i, Long.MIN_VALUE, Long.MAX_VALUE, "ERR Invalid client ID"));
      }
      clients = clients.filter(client -> ids.contains(client.id()));
    } else if (call.count() > 2) {
      throw CommandException.syntax();
    }
    call.reply().verbatim(clients.map(client -> client.describe() + "\n").collect(joining()));
  }

  static void kill(Call call) {
    if (call.count() == 3) {
      if (close(call, List.of(filter(call, "ADDR", 2))) == 0) {
        throw new CommandException("ERR No such client");
      }
      call.reply().ok();
      return;
    }
    // A filter that is given twice counts as it was last given.
    Map<String, Predicate<Client>> filters = new HashMap<>();
    filters.put("SKIPME", client -> client.id() != call.client().id());
    for (int i = 2; i < call.count(); i += 2) {
      String name = Ascii.toUpperCase(call.arg(i).toLatin1());
      filters.put(name, filter(call, name, i + 1));
    }
    call.reply().integer(close(call, filters.values()));
  }

  private static Predicate<Client> filter(Call call, String name, int at) {
    Slice value = call.arg(at);
    String text = value.toLatin1();
    return switch (name) {
      case "ID" -> {
        long id = call.integer(at, 1, Long.MAX_VALUE, "ERR client-id should be greater than 0");
        yield client -> client.id() == id;
      }
      case "TYPE" -> ofType(value);
      case "ADDR" -> client -> client.connection().remoteAddress().equals(text);
      case "LADDR" -> client -> client.connection().localAddress().equals(text);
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

  private static int close(Call call, Collection<Predicate<Client>> filters) {
    List<Client> chosen =
        call.engine().clients().withReplicas().stream()
            .filter(client -> filters.stream().allMatch(filter -> filter.test(client)))
            .toList();
    chosen.forEach(client -> client.dismiss(call.client()));
    return chosen.size();
  }
}
