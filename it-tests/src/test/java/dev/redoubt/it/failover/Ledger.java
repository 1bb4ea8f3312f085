package dev.redoubt.it.failover;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Server;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;

/** The writes that a group has acknowledged, to hold it to them after a fault. */
final class Ledger {
  private final String key = "ledger:" + UUID.randomUUID();
  private final Set<String> acknowledged = new HashSet<>();
  private final Group group;

  /** Begins with one write. */
  Ledger(Group group) {
    this.group = group;
    write();
  }

  /** Returns the node that acknowledged it, once one has. */
  Server write() {
    String value = "entry " + acknowledged.size();
    Server primary =
        eventually("the group takes a write")
            .until(group::primary, node -> !node.call("SADD", key, value).isError());
    acknowledged.add(value);
    return primary;
  }

  void assertHeldBy(Server node) {
    eventually(node + " holds every write")
        .untilAsserted(() -> assertThat(heldBy(node)).isEqualTo(acknowledged));
  }

  /** The group becomes whole and takes writes, and every node has all that it ever took. */
  void assertIntact() {
    group.awaitWhole();
    write();
    group.nodes().forEach(this::assertHeldBy);
  }

  Set<String> heldBy(Server node) {
    return Set.copyOf(node.insist("SMEMBERS", key).texts());
  }
}
