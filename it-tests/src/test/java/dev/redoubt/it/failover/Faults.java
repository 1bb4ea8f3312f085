package dev.redoubt.it.failover;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Patience;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import java.io.EOFException;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;

/** What the tests of operators' faults share. */
final class Faults {
  /** For a timeout that is to elapse, once its fault is in place. */
  static final Duration SOON = Duration.ofMillis(500);

  private Faults() {}

  /** Has the group go on without the replicas that are dead, and be patient again afterwards. */
  static void writeWithoutTheDead(Group group, Ledger ledger) {
    group.setInSyncTimeout(SOON);
    try {
      ledger.write();
    } finally {
      group.setInSyncTimeout(Patience.NEVER);
    }
  }

  static void whileFrozen(List<Server> servers, Runnable action) {
    servers.forEach(server -> server.signal("STOP"));
    try {
      action.run();
    } finally {
      servers.forEach(server -> server.signal("CONT"));
    }
  }

  static void restartEmpty(Server server) {
    server.kill();
    server.loseFolder();
    server.restart();
  }

  /** Has the sentinels move the primary, and waits until they have. */
  static void failOver(Group group) {
    Server old = group.primary();
    group.sentinels().getFirst().insist("SENTINEL", "FAILOVER", Group.NAME);
    awaitSuccessorOf(old, group);
  }

  static Server awaitSuccessorOf(Server old, Group group) {
    return eventually("another node is the primary").until(group::primary, node -> node != old);
  }

  /** Watches for so long, and fails if the group fails over or doubts a node meanwhile. */
  static void assertUndisturbed(Group group, Duration time) {
    long epoch = group.epoch();
    List<String> doubts = group.doubts();
    eventually("nothing happens")
        .failFast(
            () -> {
              assertThat(group.epoch()).as("the epoch").isEqualTo(epoch);
              assertThat(group.doubts()).isEqualTo(doubts);
            })
        .pollInterval(Duration.ofMillis(250))
        .during(time)
        .until(() -> true);
  }

  static void assertClosedWithoutReply(RespClient client) {
    assertThatThrownBy(client::receive).isInstanceOfAny(EOFException.class, SocketException.class);
  }

  /** How many these nodes have served since they started. */
  static long fullSyncsBy(List<Server> nodes) {
    return nodes.stream().mapToLong(node -> Long.parseLong(node.info("sync_full"))).sum();
  }
}
