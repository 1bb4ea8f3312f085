package dev.redoubt.it.failover;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Layout;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import java.io.EOFException;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;

/** What the tests of operators' faults share. */
final class Faults {
  /** Longer than a loaded machine starves a process, so that each failover is the test's own. */
  static final Duration TIMEOUTS = Duration.ofSeconds(2);

  private Faults() {}

  /** For a test in which a replica must time out, but a primary need not. */
  static Layout droppingReplicas(Processes processes) {
    return processes
        .layout()
        .nodeOptions("--in-sync-timeout-milliseconds", "" + TIMEOUTS.toMillis());
  }

  /** For a test in which any silent node must be given up. */
  static Layout withTimeouts(Processes processes) {
    return droppingReplicas(processes)
        .sentinelLines(
            "sentinel down-after-milliseconds " + Group.NAME + " " + TIMEOUTS.toMillis());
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
    eventually("a failover begins")
        .until(
            () -> !group.sentinels().getFirst().call("SENTINEL", "FAILOVER", Group.NAME).isError());
    awaitSuccessorOf(old, group);
  }

  static Server awaitSuccessorOf(Server old, Group group) {
    return eventually("another node is the primary").until(group::primary, node -> node != old);
  }

  /** Watches for so long, and fails if the group fails over or removes a replica meanwhile. */
  static void assertUndisturbed(Group group, Duration time) {
    long epoch = group.epoch();
    List<String> removals = group.removals();
    eventually("nothing happens")
        .failFast(
            () -> {
              assertThat(group.epoch()).as("the epoch").isEqualTo(epoch);
              assertThat(group.removals()).isEqualTo(removals);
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
