package dev.redoubt.sentinel.api;

import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.sentinel.api.CommandTable.Refusal;
import dev.redoubt.sentinel.group.GroupMonitor;
import dev.redoubt.sentinel.group.GroupView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code SENTINEL} and {@code ROLE}. */
final class SentinelCommands {
  /** Long enough for most failovers, and shorter than the timeouts of impatient clients. */
  private static final Duration FAILOVER_HOLD = Duration.ofMillis(150);

  /** An application that starts together with its sentinels should find its primary. */
  private static final Duration SEARCH_HOLD = Duration.ofMillis(1_500);

  private static final List<String> HELP =
      List.of(
          "SENTINEL <subcommand> [<arg> ...]. Subcommands are:",
          "GET-MASTER-ADDR-BY-NAME <name>: the primary's host and port.",
          "MASTERS, MASTER <name>: details of every group's primary, or of one.",
          "REPLICAS <name>, SLAVES <name>: details of the group's replicas.",
          "SENTINELS <name>: details of the other sentinels that vote.",
          "FAILOVER <name> [ALLOW-DATA-LOSS]: hand over to an in-sync replica. With the option, a",
          "    group that has neither that nor a primary takes its longest log.");

  private final List<GroupMonitor> groups;

  SentinelCommands(List<GroupMonitor> groups) {
    this.groups = groups;
  }

  void addTo(CommandTable table) {
    table.add("role", 1, this::role);
    table.add("sentinel|get-master-addr-by-name", 3, this::primaryAddress);
    table.add(
        "sentinel|master", 3, (s, args) -> write(s.reply, Fields.ofPrimary(group(args).view())));
    table.add("sentinel|masters", 2, this::primaries);
    table.add("sentinel|replicas", 3, this::replicas);
    table.add("sentinel|slaves", 3, this::replicas);
    table.add("sentinel|sentinels", 3, this::sentinels);
    table.add("sentinel|failover", -3, this::failover);
    table.add("sentinel|help", 2, SentinelCommands::help);
  }

  private void role(Session session, Args args) {
    session.reply.array(2);
    session.reply.bulk("sentinel");
    session.reply.array(groups.size());
    groups.forEach(group -> session.reply.bulk(group.view().config().name()));
  }

  private void primaryAddress(Session session, Args args) {
    GroupMonitor group = find(args);
    GroupView view = group == null ? null : group.view();
    if (view != null && session.hold(holdDuring(view.phase()))) {
      return;
    }
    if (view == null || !view.phase().hasAddress()) {
      session.reply.nilArray();
    } else {
      session.reply.array(2);
      session.reply.bulk(view.primary().address().host());
      session.reply.bulk(view.primary().address().port());
    }
  }

  private static Duration holdDuring(GroupView.Phase phase) {
    return switch (phase) {
      case STEADY -> Duration.ZERO;
      case SEARCHING -> SEARCH_HOLD;
      case OUT_OF_TOUCH, FAILING_OVER, SWITCHING -> FAILOVER_HOLD;
    };
  }

  private void primaries(Session session, Args args) {
    session.reply.array(groups.size());
    groups.forEach(group -> write(session.reply, Fields.ofPrimary(group.view())));
  }

  private void replicas(Session session, Args args) {
    GroupView view = group(args).view();
    session.reply.array(view.replicas().size());
    view.replicas().forEach(replica -> write(session.reply, Fields.ofReplica(view, replica)));
  }

  private void sentinels(Session session, Args args) {
    GroupView view = group(args).view();
    session.reply.array(view.sentinels().size());
    view.sentinels().forEach(sentinel -> write(session.reply, Fields.ofSentinel(view, sentinel)));
  }

  private void failover(Session session, Args args) {
    boolean lossAccepted = args.count() == 4 && args.get(3).is("ALLOW-DATA-LOSS");
    // Valkey's COORDINATED asks for what every planned failover here does.
    if (args.count() > 3
        && !lossAccepted
        && !(args.count() == 4 && args.get(3).is("COORDINATED"))) {
      throw new Refusal("ERR syntax error");
    }
    switch (group(args).demandFailover(lossAccepted)) {
      case BEGUN -> session.reply.ok();
      case ALREADY_UNDER_WAY -> session.reply.error("INPROG Failover already in progress");
      case NO_MAJORITY -> session.reply.error("NOQUORUM No majority of sentinels is in touch");
      case NO_IN_SYNC_REPLICA -> session.reply.error("NOGOODSLAVE No suitable replica to promote");
    }
  }

  private static void help(Session session, Args args) {
    session.reply.array(HELP.size());
    HELP.forEach(session.reply::status);
  }

  private GroupMonitor group(Args args) {
    GroupMonitor group = find(args);
    if (group == null) {
      throw new Refusal("ERR No such master with that name");
    }
    return group;
  }

  private @Nullable GroupMonitor find(Args args) {
    String name = args.texts(2).getFirst();
    for (GroupMonitor group : groups) {
      if (group.view().config().name().equals(name)) {
        return group;
      }
    }
    return null;
  }

  private static void write(Reply reply, Map<String, Object> fields) {
    reply.map(fields.size());
    fields.forEach(
        (name, value) -> {
          reply.bulk(name);
          reply.bulk(value.toString());
        });
  }
}
