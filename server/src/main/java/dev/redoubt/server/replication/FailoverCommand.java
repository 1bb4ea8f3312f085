package dev.redoubt.server.replication;

import static dev.redoubt.server.declaration.Flag.ADMIN;
import static dev.redoubt.server.declaration.Flag.NOSCRIPT;
import static dev.redoubt.server.declaration.Flag.STALE;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.replication.link.ReplicaFeed;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandTable;
import java.util.List;

/** Checks a {@code FAILOVER}, and passes it to whoever decides this node's role. */
final class FailoverCommand {
  private final Replication replication;
  private final Handover handover;

  FailoverCommand(Replication replication, Handover handover) {
    this.replication = replication;
    this.handover = handover;
  }

  void declare(CommandTable table) {
    table
        .family("server")
        .command(
            "FAILOVER [TO host port [FORCE]] [ABORT] [TIMEOUT milliseconds]",
            "Swaps roles with a replica that has every write.")
        .flags(ADMIN, NOSCRIPT, STALE)
        .runs(this::failover);
  }

  private void failover(Call call) {
    if (call.count() == 2 && call.arg(1).is("ABORT")) {
      abort(call);
      return;
    }
    Handover.Request request = parse(call);
    if (replication.management().isManaged()) {
      require(!request.force(), "FORCE could lose writes, so only SENTINEL FAILOVER offers it.");
      replication.management().requestFailover(request.target(), request.timeoutMillis());
    } else {
      check(request);
      handover.begin(request);
    }
    call.reply().ok();
  }

  private void abort(Call call) {
    if (handover.isUnderWay()) {
      RoleCommands.changeRole(call, () -> handover.abort("FAILOVER ABORT was sent"));
    } else if (replication.management().isFailingOver()) {
      replication.management().abortFailover();
      call.reply().ok();
    } else {
      throw new CommandException("ERR No failover in progress.");
    }
  }

  private static Handover.Request parse(Call call) {
    Endpoint target = null;
    long timeoutMillis = 0;
    boolean force = false;
    for (int i = 1; i < call.count(); i++) {
      int following = call.count() - i - 1;
      if (call.arg(i).is("TIMEOUT") && following >= 1 && timeoutMillis == 0) {
        timeoutMillis = call.integer(++i);
        if (timeoutMillis <= 0) {
          throw new CommandException("ERR FAILOVER timeout must be greater than 0");
        }
      } else if (call.arg(i).is("TO") && following >= 2 && target == null) {
        String host = call.arg(++i).toString();
        target = new Endpoint(host, Math.clamp(call.integer(++i), -1, Integer.MAX_VALUE));
      } else if (call.arg(i).is("FORCE") && !force) {
        force = true;
      } else {
        throw CommandException.syntax();
      }
    }
    return new Handover.Request(target, timeoutMillis, force);
  }

  private void check(Handover.Request request) {
    List<ReplicaFeed> feeds = replication.feeds().all();
    require(!handover.isUnderWay(), "already in progress.");
    require(replication.link() == null, "is not valid when server is a replica.");
    require(!feeds.isEmpty(), "requires connected replicas.");
    require(
        !request.force() || (request.timeoutMillis() > 0 && request.target() != null),
        "with force option requires both a timeout and target HOST and IP.");
    if (request.target() != null) {
      List<ReplicaFeed> named = feeds.stream().filter(request::accepts).toList();
      require(!named.isEmpty(), "target HOST and PORT is not a replica.");
      require(
          named.getLast().phase() == ReplicaFeed.Phase.STREAMING, "target replica is not online.");
    }
  }

  private static void require(boolean condition, String complaint) {
    if (!condition) {
      throw new CommandException("ERR FAILOVER " + complaint);
    }
  }
}
