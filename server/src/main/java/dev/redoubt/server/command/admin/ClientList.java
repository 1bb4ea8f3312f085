package dev.redoubt.server.command.admin;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.ClientOptions;
import dev.redoubt.server.engine.Command;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.Transaction;
import dev.redoubt.server.engine.Watches;
import io.netty.channel.Channel;
import io.netty.channel.unix.UnixChannel;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Chooses and describes connections, for {@code CLIENT LIST} and {@code CLIENT KILL}. */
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
    call.reply().verbatim(clients.map(client -> line(client, call.now())).collect(joining()));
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

  /** Libraries insist on some fields that are always zero here, such as {@code argv-mem}. */
  static String line(Client client, long now) {
    Channel channel = client.connection().channel();
    ClientOptions options = client.options();
    Command last = client.lastCommand();
    Transaction transaction = client.transaction();
    long output = client.unsentBytes();
    return String.join(
        " ",
        "id=" + client.id(),
        "addr=" + client.connection().remoteAddress(),
        "laddr=" + client.connection().localAddress(),
        "fd=" + (channel instanceof UnixChannel unix ? unix.fd().intValue() : -1),
        "name=" + options.name,
        "age=" + (now - client.connectedMillis()) / 1000,
        "idle=" + (now - client.lastActiveMillis()) / 1000,
        "flags=" + flags(client),
        "db=" + client.database().number(),
        "sub=" + client.listening().channels,
        "psub=" + client.listening().patterns,
        "ssub=" + client.listening().shardChannels,
        "multi=" + (transaction == null ? -1 : transaction.size()),
        "watch=" + Watches.keysWatchedBy(client),
        "qbuf=" + client.unreadBytes(),
        "qbuf-free=0 argv-mem=0 multi-mem=0 rbs=0 rbp=0 obl=0 oll=0",
        "omem=" + output,
        "tot-mem=" + (client.unreadBytes() + output),
        "events=" + (channel.isWritable() ? "r" : "rw"),
        "cmd=" + (last == null ? "NULL" : last.name()),
        "user=default",
        "redir=" + client.listening().redirect,
        "resp=" + (client.isResp3() ? 3 : 2),
        "lib-name=" + options.libraryName,
        "lib-ver=" + options.libraryVersion + "\n");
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
        if (!text.equals("default")) {
          throw new CommandException("ERR No such user '" + text + "'");
        }
        yield client -> client.kind() != Client.Kind.PRIMARY;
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
    for (Client client : chosen) {
      if (client.id() == call.client().id()) {
        client.finish();
      } else if (client.isReplica()) {
        client.connection().abort();
      } else {
        client.close();
      }
    }
    return chosen.size();
  }

  private static String flags(Client client) {
    String flags =
        (client.isReplica() ? "S" : "")
            + (client.listening().monitors ? "O" : "")
            + (client.kind() == Client.Kind.PRIMARY ? "M" : "")
            + (client.listening().isSubscribed() ? "P" : "")
            + (client.transaction() != null ? "x" : "")
            + (client.isSuspended() ? "b" : "")
            + client.listening().trackingFlags
            + (client.options().noEvict ? "e" : "")
            + (client.touchesKeys() ? "" : "T");
    return flags.isEmpty() ? "N" : flags;
  }
}
