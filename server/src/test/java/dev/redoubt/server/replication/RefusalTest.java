package dev.redoubt.server.replication;

import static dev.redoubt.server.Patience.eventually;
import static dev.redoubt.server.replication.Nodes.assertConverges;
import static dev.redoubt.server.replication.Nodes.awaitInfo;
import static dev.redoubt.server.replication.Nodes.info;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The settings that make a node refuse commands when its links are not good enough. */
class RefusalTest {
  private static final String TOO_FEW = "NOREPLICAS Not enough good replicas to write.";

  @RegisterExtension final Nodes nodes = new Nodes();

  @Test
  void aPrimaryWithTooFewReplicasRefusesEveryKindOfWriteAndNoRead() {
    TestNode primary = nodes.start("--min-slaves-to-write", "1");

    assertThat(primary.ask("SET a b")).isEqualTo(TOO_FEW);
    assertThat(primary.call("EVAL", "return redis.call('set','a','b')", "0").text())
        .startsWith(TOO_FEW + " script: ");
    assertThat(primary.call("EVAL", "#!lua\nreturn 1", "0").text()).isEqualTo(TOO_FEW);
    assertThat(primary.call("EVAL", "return redis.call('exists','a')", "0").text()).isEqualTo("0");
    assertThat(primary.ask("PUBLISH a b")).isEqualTo("0");
    assertThat(info(primary, "min_slaves_good_slaves")).isEqualTo("0");

    TestNode replica = nodes.replicaOf(primary.endpoint(), "--min-replicas-to-write", "1");
    eventually(() -> assertThat(primary.ask("SET a b")).isEqualTo("OK"));
    assertConverges(replica, primary);
  }

  @Test
  void aTransactionIsJudgedAgainAtExec() throws IOException {
    TestNode primary = nodes.start();
    RespClient writer = primary.connect();
    writer.call("MULTI");
    writer.call("SET", "a", "b");
    primary.ask("CONFIG SET min-replicas-to-write 1");

    assertThat(writer.call("EXEC").text())
        .isEqualTo("EXECABORT Transaction discarded because of: " + TOO_FEW);
  }

  @Test
  void aSilentReplicaStopsCountingUnlessTheLagIsZero() throws IOException {
    TestNode primary =
        nodes.start("--min-replicas-to-write", "1", "--min-replicas-max-lag", "3600");
    RespClient replica = primary.connect();
    replica.send("PSYNC", "?", "-1");
    replica.flush();
    eventually(() -> assertThat(primary.ask("SET a b")).isEqualTo("OK"));

    primary.ask("CONFIG SET min-replicas-max-lag 1");
    eventually(() -> assertThat(primary.ask("SET a b")).isEqualTo(TOO_FEW));
    assertThat(info(primary, "connected_slaves")).isEqualTo("1");
    primary.ask("CONFIG SET min-replicas-max-lag 0");
    assertThat(primary.ask("SET a b")).isEqualTo("OK");
  }

  @Test
  void aReplicaThatServesNoStaleDataAnswersOnlyWhileItsLinkIsUp() throws IOException {
    TestNode primary = nodes.start();
    primary.ask("SET a b");
    Cable cable = nodes.cableTo(primary);
    TestNode replica = nodes.replicaOf(cable.endpoint(), "--replica-serve-stale-data", "no");
    eventually(() -> assertThat(replica.ask("GET a")).isEqualTo("b"));

    RespClient queued = replica.connect();
    queued.call("MULTI");
    queued.call("GET", "a");

    cable.cut();
    eventually(() -> assertThat(replica.ask("GET a")).startsWith("MASTERDOWN Link with MASTER"));
    assertThat(queued.call("EXEC").text()).startsWith("EXECABORT").contains("MASTERDOWN");
    assertThat(
            queued
                .call("EVAL", "#!lua flags=no-writes,allow-stale\nredis.call('dbsize')", "0")
                .text())
        .contains("stale");
    assertThat(replica.ask("INFO commandstats"))
        .containsPattern("cmdstat_dbsize:.*rejected_calls=1");
    assertThat(replica.ask("PING")).startsWith("MASTERDOWN");
    assertThat(replica.ask("SET a c")).startsWith("READONLY");
    awaitInfo(replica, "master_link_status", "down");

    replica.ask("REPLICAOF NO ONE");
    assertThat(replica.ask("GET a")).isEqualTo("b");
  }
}
