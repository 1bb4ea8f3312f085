package dev.redoubt.server.replication;

import static dev.redoubt.server.declaration.Flag.ADMIN;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.Flag.LOADING;
import static dev.redoubt.server.declaration.Flag.NOSCRIPT;
import static dev.redoubt.server.declaration.Flag.STALE;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.replication.link.PrimaryLink;
import dev.redoubt.replication.link.ReplicaFeed;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.engine.Housekeeping;
import java.util.List;

/** The replication commands that applications and operators send. */
final class RoleCommands {
  private final Replication replication;

  RoleCommands(Replication replication) {
    this.replication = replication;
  }

  void declare(CommandTable table) {
    CommandFamily server = table.family("server");
    for (String name : List.of("REPLICAOF", "SLAVEOF")) {
      server
          .command(name + " <host port|NO ONE>", "Makes this node a replica, or a primary.")
          .arity(3)
          .flags(ADMIN, NOSCRIPT, LOADING, STALE)
          .runs(this::replicaof);
    }
    server
        .command("ROLE", "Says whether this node is a primary or a replica.")
        .flags(NOSCRIPT, LOADING, STALE, FAST)
        .categories(Category.ADMIN, Category.DANGEROUS)
        .runs(call -> role(call.reply()));
  }

  static String host(String word) {
    if (!Endpoint.isHost(word)) {
      throw new CommandException("ERR Invalid host name");
    }
    return word;
  }

  private void replicaof(Call call) {
    String refusal = replication.roleChangeRefusal();
    if (refusal != null) {
      throw new CommandException(refusal);
    }
    if (replication.handover().isUnderWay()) {
      throw new CommandException("ERR REPLICAOF not allowed while failing over.");
    }
    if (call.arg(1).is("NO") && call.arg(2).is("ONE")) {
      changeRole(call, replication::lead);
      return;
    }
    int port = (int) call.integer(2, 0, 0xFFFF, "ERR Invalid master port");
    String host = host(call.arg(1).toString());
    PrimaryLink link = replication.link();
    if (link != null
        && link.primary().port() == port
        && Ascii.equalsIgnoreCase(link.primary().host(), host)) {
      call.reply().status("OK Already connected to specified master");
    } else {
      changeRole(call, () -> replication.follow(new Endpoint(host, port)));
    }
  }

  /** The change is made after this command, lest the writes that it applies count as its own. */
  static void changeRole(Call call, Runnable change) {
    Client client = call.client();
    Housekeeping housekeeping = call.engine().housekeeping();
    housekeeping.once(change);
    if (call.isNested()) {
      call.reply().ok();
    } else {
      client.suspend(() -> {});
      housekeeping.once(() -> client.resume(Reply::ok));
    }
  }

  private void role(Reply reply) {
    PrimaryLink link = replication.link();
    if (link == null) {
      primaryRole(reply);
      return;
    }
    reply.array(5);
    reply.bulk("slave");
    reply.bulk(link.primary().host());
    reply.integer(link.primary().port());
    PrimaryLink.State state = replication.stateOf(link);
    reply.bulk(Ascii.toLowerCase(state.name()));
    reply.integer(state == PrimaryLink.State.CONNECTED ? replication.offset() : -1);
  }

  private void primaryRole(Reply reply) {
    List<ReplicaFeed> online =
        replication.feeds().all().stream()
            .filter(feed -> feed.phase() == ReplicaFeed.Phase.STREAMING)
            .toList();
    reply.array(3);
    reply.bulk("master");
    reply.integer(replication.offset());
    reply.array(online.size());
    for (ReplicaFeed feed : online) {
      reply.array(3);
      reply.bulk(feed.profile().address().host());
      reply.bulk(feed.profile().address().port());
      reply.bulk(Math.max(0, feed.acknowledged()));
    }
  }
}
