package dev.redoubt.server.replication;

import static dev.redoubt.server.replication.Nodes.assertConverges;
import static dev.redoubt.server.replication.Nodes.assertSyncs;
import static dev.redoubt.server.replication.Nodes.awaitInfo;
import static dev.redoubt.server.replication.Nodes.info;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code FAILOVER} with no sentinel. */
class HandoverTest {
  private static final String STATE = "master_failover_state";

  @RegisterExtension final Nodes nodes = new Nodes();
  private final TestNode primary = nodes.start();

  @Test
  void writesWaitUntilTheReplicaHasCaughtUpAndThenTheRolesSwap() throws IOException {
    Cable cable = nodes.cableTo(primary);
    TestNode heir = nodes.replicaOf(cable.endpoint());
    cable.allow(0);
    primary.ask("SET last write");
    assertThat(primary.ask("FAILOVER")).isEqualTo("OK");
    RespClient writer = primary.connect();
    writer.send("SET", "too", "late");
    writer.flush();

    assertThat(info(primary, STATE)).isEqualTo("waiting-for-sync");
    assertThat(primary.ask("GET last")).isEqualTo("write");
    assertThat(primary.ask("FAILOVER")).isEqualTo("ERR FAILOVER already in progress.");
    assertThat(primary.ask("REPLICAOF NO ONE")).contains("not allowed while failing over");
    assertThat(primary.ask("PSYNC ? -1")).isEqualTo("NOMASTERLINK Can't SYNC while failing over");
    cable.mend();

    assertThat(writer.receive().text()).startsWith("READONLY");
    awaitInfo(primary, STATE, "no-failover");
    assertThat(heir.ask("APPEND last !")).isEqualTo("6");
    assertConverges(primary, heir);
    assertSyncs(heir, 0, 1);
  }

  @Test
  void theNamedReplicaLeadsAndTheOthersFollowThroughTheOldPrimary() {
    TestNode other = nodes.replicaOf(primary.endpoint());
    TestNode heir = nodes.replicaOf(primary.endpoint());

    assertThat(primary.ask(failoverTo(heir))).isEqualTo("OK");
    awaitInfo(heir, "role", "master");
    heir.ask("SET a b");
    assertConverges(other, heir);
  }

  @Test
  void aTimeoutOrAnAbortLetsWritesGoOn() throws IOException {
    Cable cable = nodes.cableTo(primary);
    nodes.replicaOf(cable.endpoint());
    cable.allow(0);
    primary.ask("SET a b");

    assertThat(primary.ask("FAILOVER TIMEOUT 50")).isEqualTo("OK");
    assertThat(primary.ask("SET a c")).isEqualTo("OK");
    assertThat(primary.ask("FAILOVER")).isEqualTo("OK");
    assertThat(primary.ask("FAILOVER ABORT")).isEqualTo("OK");
    assertThat(primary.ask("SET a d")).isEqualTo("OK");
    assertThat(info(primary, "role")).isEqualTo("master");
  }

  @Test
  void forceHandsOverAtTheTimeoutAndLosesWhatTheReplicaLacks() throws IOException {
    Cable cable = nodes.cableTo(primary);
    TestNode heir = nodes.replicaOf(cable.endpoint());
    cable.allow(0);
    primary.ask("SET lost 1");

    assertThat(primary.ask(failoverTo(heir) + " FORCE TIMEOUT 50")).isEqualTo("OK");
    awaitInfo(heir, "role", "master");
    assertConverges(primary, heir);
    assertThat(primary.ask("GET lost")).isEqualTo("nil");
  }

  @Test
  void aReplicaThatRefusesLeavesThePrimaryAsItWas() {
    TestNode heir = nodes.replicaOf(primary.endpoint());
    heir.ask("CONFIG SET requirepass secret");

    assertThat(primary.ask("FAILOVER")).isEqualTo("OK");
    awaitInfo(primary, STATE, "no-failover");
    assertThat(primary.ask("SET a b")).isEqualTo("OK");
    assertConverges(heir, primary);
  }

  @Test
  void aFailoverToAnAddressThatIsDeadCanBeAborted() throws IOException {
    Cable deadEnd = nodes.cableTo(primary);
    deadEnd.cut();
    String port = String.valueOf(deadEnd.endpoint().port());
    nodes.replicaOf(
        primary.endpoint(), "--replica-announce-ip", "localhost", "--slave-announce-port", port);
    assertThat(info(primary, "slave0")).startsWith("ip=localhost,port=" + port + ",");

    assertThat(primary.ask("FAILOVER")).isEqualTo("OK");
    awaitInfo(primary, STATE, "failover-in-progress");
    assertThat(primary.ask("FAILOVER ABORT")).isEqualTo("OK");
    assertThat(primary.ask("SET a b")).isEqualTo("OK");
  }

  @Test
  void mistakesAreNamed() {
    assertThat(primary.ask("FAILOVER")).endsWith("requires connected replicas.");
    TestNode replica = nodes.replicaOf(primary.endpoint());

    assertThat(primary.ask("FAILOVER ABORT")).isEqualTo("ERR No failover in progress.");
    assertThat(replica.ask("FAILOVER")).endsWith("is not valid when server is a replica.");
    assertThat(primary.ask("FAILOVER FORCE")).contains("requires both a timeout and target");
    assertThat(primary.ask("FAILOVER TIMEOUT 0")).endsWith("must be greater than 0");
    assertThat(primary.ask("FAILOVER TO a 1")).endsWith("is not a replica.");
    assertThat(primary.ask("FAILOVER TO a")).isEqualTo("ERR syntax error");
    assertThat(primary.ask("FAILOVER ABORT FORCE")).isEqualTo("ERR syntax error");
    assertThat(primary.ask("PSYNC abc 1 FAILOVER")).endsWith("can't be sent to a master.");
    assertThat(replica.ask("PSYNC abc 1 FAILOVER")).endsWith("replid must match my replid.");
    assertThat(replica.call("CONFIG", "SET", "replica-announce-ip", "a,b").text())
        .endsWith("must be a host name or an address");
  }

  private static String failoverTo(TestNode replica) {
    return "FAILOVER TO 127.0.0.1 " + replica.endpoint().port();
  }
}
