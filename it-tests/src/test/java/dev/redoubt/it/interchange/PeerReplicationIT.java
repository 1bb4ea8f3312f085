package dev.redoubt.it.interchange;

import static dev.redoubt.it.interchange.Product.awaitWrites;
import static dev.redoubt.it.interchange.Product.follow;
import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Child;
import dev.redoubt.it.support.EmbeddedNode;
import dev.redoubt.it.support.EmbeddedNodes;
import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Programs;
import dev.redoubt.it.support.Responder;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Links with a real Redis or Valkey at the other end. */
@NeedsPeers
class PeerReplicationIT {
  @RegisterExtension final Processes processes = new Processes();
  @RegisterExtension final EmbeddedNodes nodes = new EmbeddedNodes();

  @ParameterizedTest(name = "{0}, with rdb-dialect {1}")
  @CsvSource({"REDIS, valkey", "VALKEY, redis"})
  void aPeerThatFollowsUsGetsTheSameDataAndResumes(Product product, String otherDialect)
      throws IOException {
    EmbeddedNode primary = nodes.start("--rdb-dialect", otherDialect);
    Server peer = product.start(processes);
    Samples.write(primary, "saved");
    follow(peer, primary);
    Samples.write(primary, "streamed");
    assertConverges(peer, primary);

    assertThat(primary.call("CLIENT", "KILL", "TYPE", "replica").number()).isEqualTo(1);
    Samples.write(primary, "resumed");
    try (RespClient client = primary.connect()) {
      client.call("HDECRBY", "resumed:small:hash", "count", "1");
      assertThat(client.call("WAIT", "1", "0").number()).isEqualTo(1);
    }
    assertConverges(peer, primary);
    assertThat(primary.info("sync_full")).isEqualTo("1");
    assertThat(primary.info("sync_partial_ok")).isEqualTo("1");
  }

  @ParameterizedTest(name = "{0}, with repl-diskless-sync {1}")
  @CsvSource({"REDIS, yes", "REDIS, no", "VALKEY, yes"})
  void weFollowAPeerAndThenItFollowsUs(Product product, String diskless) throws IOException {
    // A ping that the node just missed would keep the peer from resuming.
    Server peer =
        product.start(
            processes, "--repl-diskless-sync", diskless, "--repl-ping-replica-period", "3600");
    Samples.write(peer, "saved");
    EmbeddedNode node = nodes.start();
    follow(node, peer);
    Samples.write(peer, "streamed");
    assertConverges(node, peer);

    node.call("REPLICAOF", "NO", "ONE");
    follow(peer, node);
    Samples.write(node, "returned");
    assertConverges(peer, node);
    assertThat(node.info("sync_full")).as("the peer resumes").isEqualTo("0");
  }

  @ParameterizedTest
  @EnumSource(names = {"REDIS", "VALKEY"})
  void failoverPassesTheLeadToAPeerAndBack(Product product) throws IOException {
    EmbeddedNode ours = nodes.start();
    Server peer = product.start(processes);
    follow(peer, ours);
    Samples.write(ours, "ours");

    failOver(ours, peer);
    Samples.write(peer, "theirs");
    assertConverges(ours, peer);
    assertThat(peer.info("sync_full")).isEqualTo("0");

    failOver(peer, ours);
    Samples.write(ours, "again");
    assertConverges(peer, ours);
    assertThat(ours.info("sync_full")).isEqualTo("1");
  }

  @ParameterizedTest(name = "we lead: {0}")
  @ValueSource(booleans = {true, false})
  void waitaofCountsTheLogsOfBothEnds(boolean weLead) throws IOException {
    EmbeddedNode ours = nodes.start("--appendonly", "yes");
    Server redis = processes.redis("--appendonly", "yes", "--repl-diskless-sync-delay", "0");
    Responder primary = weLead ? ours : redis;
    follow(weLead ? redis : ours, primary);

    try (RespClient client = primary.connect()) {
      client.call("SET", "a", "b");
      assertThat(client.call("WAITAOF", "1", "1", "0").texts()).containsExactly("1", "1");
    }
  }

  private static void failOver(Responder from, Responder to) {
    eventually("the replica is online").until(() -> from.info("slave0").contains("online"));
    assertThat(from.call("FAILOVER", "TO", Server.HOST, "" + to.port()).text()).isEqualTo("OK");
    eventually("the roles have swapped").until(() -> from.info("master_link_status").equals("up"));
    assertThat(to.info("role")).isEqualTo("master");
  }

  @Test
  void redisCliFetchesFilesThatRedisOpens() throws IOException {
    EmbeddedNode primary = nodes.start();
    Samples.write(primary, "saved");

    assertThat(Contents.of(openCopy(primary, "--rdb"))).isEqualTo(Contents.of(primary));
    assertThat(Contents.of(openCopy(primary, "--functions-rdb"))).containsOnlyKeys("library saved");
  }

  private Server openCopy(Responder primary, String option) {
    Child fetch =
        processes.run(Programs.peer("redis-cli"), "-p", "" + primary.port(), option, "dump.rdb");
    assertThat(fetch.awaitExit()).as(fetch.output()).isZero();
    return processes.redis("--dir", fetch.folder().toString());
  }

  private static void assertConverges(Responder replica, Responder primary) throws IOException {
    awaitWrites(replica, primary);
    assertThat(Contents.of(replica)).isNotEmpty().isEqualTo(Contents.of(primary));
  }
}
