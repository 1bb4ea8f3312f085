package dev.redoubt.sentinel.group;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.sentinel.config.GroupConfig;
import dev.redoubt.sentinel.group.GroupView.Instance;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns the changes in a group into Redis Sentinel's events, with the same payloads. */
final class Announcer {
  private static final Logger log = LoggerFactory.getLogger(Announcer.class);

  private final GroupConfig config;
  private final MonitorHost host;
  private @Nullable GroupView announced;
  private @Nullable Obstacle explained;
  private boolean agreedDown;

  Announcer(GroupConfig config, MonitorHost host) {
    this.config = config;
    this.host = host;
    host.publish("+monitor", primary(config.entry()) + " quorum " + config.quorum());
  }

  void failoverBegun(GroupRecord record, Poll poll) {
    log.info(
        "Leading a failover of {} from {}: {}",
        config.name(),
        primaryOf(record),
        poll.agreedDown() ? "a quorum finds it down" : "it was asked for");
    aboutPrimary("+try-failover");
  }

  void proposed(GroupRecord next) {
    log.info(
        "Proposing {} as the primary of {} in epoch {}",
        primaryOf(next),
        config.name(),
        next.getEpoch());
  }

  void announce(GroupView now) {
    GroupView before = announced;
    if (before != null
        && now.epoch() != before.epoch()
        && now.phase() == GroupView.Phase.SWITCHING) {
      return; // Clients act on the switch, so it waits until the new primary takes writes.
    }
    announced = now;
    explain(now);
    Endpoint from = before == null ? config.entry() : before.primary().address();
    Endpoint to = now.primary().address();
    if (before == null || now.epoch() != before.epoch()) {
      host.publish("+new-epoch", Long.toString(now.epoch()));
    }
    if (!to.equals(from)) {
      if (before != null) {
        host.publish("+failover-end", primary(from));
      }
      host.publish("+switch-master", config.name() + " " + words(from) + " " + words(to));
    }
    GroupView comparable = to.equals(from) ? before : null;
    announcePrimary(comparable, now);
    announceAll(
        "slave", comparable == null ? List.of() : comparable.replicas(), now.replicas(), to);
    announceAll("sentinel", before == null ? List.of() : before.sentinels(), now.sentinels(), to);
  }

  private void explain(GroupView now) {
    Obstacle obstacle = now.obstacle();
    if (obstacle == null || (obstacle.node() != null && isTooEarlyToTell(now))) {
      explained = null;
    } else if (!obstacle.equals(explained)) {
      explained = obstacle;
      if (now.agreedDown()) {
        aboutPrimary("-failover-abort-no-good-slave");
      }
      log.warn("{} cannot fail over: {}{}", config.name(), obstacle.description(), advice(now));
    }
  }

  /**
   * One sentinel's doubts about the primary are no reason to call an operator, and nor is a replica
   * that a sentinel which has just started has yet to reach.
   */
  private static boolean isTooEarlyToTell(GroupView now) {
    return (now.hasLeader() && now.primary().down() && !now.agreedDown())
        || now.replicas().stream()
            .anyMatch(one -> one.inSync() && one.status() == null && !one.down());
  }

  /** Only where the group has stopped, and the wait may not end by itself. */
  private String advice(GroupView now) {
    return now.agreedDown() && explained != null && explained.kind() != Obstacle.Kind.NODE_LOADING
        ? ". To go on without waiting: SENTINEL FAILOVER %s ALLOW-DATA-LOSS"
            .formatted(config.name())
        : "";
  }

  private void aboutPrimary(String event) {
    if (announced != null) {
      host.publish(event, primary(announced.primary().address()));
    }
  }

  private void announcePrimary(@Nullable GroupView before, GroupView now) {
    if (now.primary().down() != (before != null && before.primary().down())) {
      host.publish(now.primary().down() ? "+sdown" : "-sdown", primary(now.primary().address()));
    }
    // Votes vanish as peers move to the next epoch, which does not mean that the primary is back.
    boolean wasAgreedDown = before != null && agreedDown;
    agreedDown = now.agreedDown() || (wasAgreedDown && now.primary().down());
    if (agreedDown && !wasAgreedDown) {
      String votes = " #quorum " + now.downVotes() + "/" + now.config().quorum();
      host.publish("+odown", primary(now.primary().address()) + votes);
    } else if (wasAgreedDown && !agreedDown) {
      host.publish("-odown", primary(now.primary().address()));
    }
  }

  private void announceAll(
      String kind, List<Instance> before, List<Instance> now, Endpoint primary) {
    for (Instance instance : now) {
      Instance was = find(instance.id(), before);
      if (was == null) {
        host.publish("+" + kind, other(kind, instance, primary));
      }
      if (instance.down() != (was != null && was.down())) {
        host.publish(instance.down() ? "+sdown" : "-sdown", other(kind, instance, primary));
      }
      if (instance.inSync() != (was != null && was.inSync())) {
        host.publish(instance.inSync() ? "+in-sync" : "-in-sync", other(kind, instance, primary));
      }
    }
  }

  private static @Nullable Instance find(String id, List<Instance> instances) {
    for (Instance instance : instances) {
      if (instance.id().equals(id)) {
        return instance;
      }
    }
    return null;
  }

  private Endpoint primaryOf(GroupRecord record) {
    return host.shown(Records.clientEndpoint(Records.primary(record)));
  }

  private String primary(Endpoint address) {
    return "master " + config.name() + " " + words(address);
  }

  private String other(String kind, Instance instance, Endpoint primary) {
    String name =
        kind.equals("sentinel") ? instance.id() : host.shown(instance.address()).toString();
    return String.join(
        " ", kind, name, words(instance.address()), "@", config.name(), words(primary));
  }

  private String words(Endpoint address) {
    return host.shown(address).host() + " " + address.port();
  }
}
