package dev.redoubt.it.failover;

import static dev.redoubt.it.support.Patience.NEVER_MILLIS;
import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespValue;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What an operator can set on, and ask of, the nodes of a group. */
class MemberSettingsIT {
  @RegisterExtension static final Processes processes = new Processes();

  private static Group group;

  @BeforeAll
  static void start() {
    group = processes.layout().sentinels(1).start();
  }

  @AfterEach
  void theGroupIsWholeAgain() {
    group.awaitWhole();
  }

  @Test
  void failoverIsPassedToTheSentinels() {
    Server primary = group.primary();
    Server heir = group.replicas().getLast();
    String port = String.valueOf(heir.port());
    primary.insist("SET", "before", "failover");

    assertThat(heir.call("FAILOVER").text()).endsWith("is not valid when server is a replica.");
    assertThat(primary.call("FAILOVER", "TO", "elsewhere", port).text()).contains("not a replica");
    assertThat(primary.call("FAILOVER", "TO", Server.HOST, port, "FORCE", "TIMEOUT", "1").text())
        .contains("could lose writes");
    assertThat(primary.call("DETACH").text()).contains("its sentinels are in touch");

    eventually("the chosen replica leads")
        .until(
            () -> {
              primary.call("FAILOVER", "TO", Server.HOST, port);
              return group.primary() == heir;
            });
    eventually("it has the data").until(() -> heir.call("GET", "before").text().equals("failover"));
  }

  @Test
  void aReplicaWithPriorityZeroLeavesTheInSyncSet() {
    Server primary = group.primary();
    Server replica = group.replicas().getFirst();
    replica.configure("replica-priority", "0");

    awaitInfo(primary, "group_in_sync_nodes", "2");
    eventually("it is refused as an heir")
        .until(
            () -> primary.call("FAILOVER", "TO", Server.HOST, "" + replica.port()).text(),
            reply -> reply.endsWith("is not a replica that is in sync."));
    replica.configure("replica-priority", "100");
  }

  @Test
  void theInSyncSetKeepsItsMinimumAndEverythingSaysWhatIsAwaited() {
    Server primary = group.primary();
    Server replica = group.replicas().getFirst();
    primary.configure("min-replicas-to-write", "2");
    replica.signal("STOP");
    primary.configure("in-sync-timeout-milliseconds", "250");

    awaitInfo(primary, "group_awaiting", "min-replicas");
    primary.awaitOutput("Refusing writes. This node is waiting for as many in-sync replicas");
    eventually("writes are refused")
        .untilAsserted(
            () ->
                assertThat(primary.call("SET", "a", "b").text())
                    .startsWith("NOREPLICAS Not enough good replicas to write.")
                    .contains("min-replicas-to-write", replica.endpoint().toString()));
    awaitInfo(primary, "group_awaited_replicas", replica.endpoint().toString());
    awaitInfo(primary, "group_in_sync_nodes", "3");

    primary.configure("min-replicas-to-write", "1");
    primary.insist("SET", "a", "b");
    awaitInfo(primary, "group_in_sync_nodes", "2");
    primary.configure("min-replicas-to-write", "0");
    primary.configure("in-sync-timeout-milliseconds", NEVER_MILLIS);
    replica.signal("CONT");
  }

  @Test
  void asynchronousCommitWaitsForNobody() {
    Server primary = group.primary();
    List<Server> others = group.all().stream().filter(other -> other != primary).toList();
    primary.configure("replication-commit", "async");
    awaitInfo(primary, "group_commit", "async");

    others.forEach(other -> other.signal("STOP"));
    assertThat(primary.call("SET", "a", "b").text()).isEqualTo("OK");
    others.forEach(other -> other.signal("CONT"));
    primary.configure("replication-commit", "sync");
    awaitInfo(primary, "group_commit", "sync");
  }

  @Test
  void clientsAreToldWhatAReplicaAnnounces() {
    Server replica = group.replicas().getFirst();
    replica.configure("replica-announce-ip", "outside.invalid");
    replica.configure("replica-announce-port", "4321");
    replica.call("CLIENT", "KILL", "TYPE", "master");

    eventually("sentinels announce it").until(() -> listed().contains("outside.invalid:4321"));
    eventually("so does its primary")
        .until(() -> group.primary().call("INFO").text().contains("ip=outside.invalid,port=4321"));
    group.awaitWhole();

    replica.configure("replica-announced", "no");
    eventually("it is not listed").until(() -> listed().size() == 1);
    replica.configure("replica-announced", "yes");
    replica.configure("replica-announce-ip", "");
    replica.configure("replica-announce-port", "0");
    eventually("it is listed again").until(() -> listed().contains(replica.endpoint().toString()));
  }

  private static List<String> listed() {
    return group.sentinels().getFirst().call("SENTINEL", "REPLICAS", Group.NAME).elements().stream()
        .map(RespValue::texts)
        .map(fields -> fields.get(fields.indexOf("name") + 1))
        .toList();
  }

  private static void awaitInfo(Server node, String field, String value) {
    eventually(field + " is " + value).until(() -> node.info(field).equals(value));
  }
}
