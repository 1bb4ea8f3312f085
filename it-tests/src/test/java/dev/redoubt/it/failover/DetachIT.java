package dev.redoubt.it.failover;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Nodes whose sentinels are gone for good. */
class DetachIT {
  @RegisterExtension final Processes processes = new Processes();

  @Test
  void aStuckPrimarySaysWhyAndDetachedNodesCanBeLinkedByHand() {
    Group group = processes.layout().replicas(1).sentinels(1).start();
    Server primary = group.primary();
    Server replica = group.replicas().getFirst();
    primary.insist("SET", "kept", "yes");
    group.sentinels().forEach(Server::kill);
    replica.signal("STOP");
    primary.configure("in-sync-timeout-milliseconds", "100");

    eventually("the primary says what it awaits")
        .untilAsserted(
            () -> {
              assertThat(primary.info("group_awaiting")).isEqualTo("sentinels");
              assertThat(primary.call("SET", "a", "b").text())
                  .startsWith("NOREPLICAS")
                  .contains("majority of sentinels", replica.endpoint().toString());
            });
    eventually("it is detached")
        .until(() -> primary.call("DETACH").text().startsWith("ERR This node is in no group."));
    primary.insist("SET", "a", "b");

    replica.signal("CONT");
    eventually("the replica is detached").until(() -> replica.call("DETACH").text().equals("OK"));
    eventually("it stands alone").until(() -> replica.info("role").equals("master"));
    assertThat(replica.call("GET", "kept").text()).isEqualTo("yes");
    assertThat(replica.call("REPLICAOF", Server.HOST, "" + primary.port()).text()).isEqualTo("OK");
    eventually("it follows").until(() -> replica.call("EXISTS", "a").number() == 1);

    primary.restart();
    assertThat(primary.call("SET", "a", "c").text()).isEqualTo("OK");
  }
}
