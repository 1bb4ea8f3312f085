package dev.redoubt.server.replication;

import static dev.redoubt.server.Patience.eventually;
import static dev.redoubt.server.replication.Nodes.assertConverges;
import static dev.redoubt.server.replication.Nodes.assertSyncs;
import static dev.redoubt.server.replication.Nodes.awaitInfo;
import static dev.redoubt.server.replication.Nodes.follow;
import static dev.redoubt.server.replication.Nodes.info;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.server.TestNode;
import dev.redoubt.server.disk.Folders;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a node's files mean to replication. */
class RestartTest {
  @TempDir Path dir;
  @RegisterExtension final Nodes nodes = new Nodes();

  @ParameterizedTest
  @ValueSource(strings = {"yes", "no"})
  void aRestartedReplicaResumesInTheDatabaseThatTheStreamHadSelected(String logs)
      throws IOException {
    TestNode primary = nodes.start();
    primary.ask("SELECT 2");
    TestNode replica =
        nodes.replicaOf(primary.endpoint(), "--dir", dir.toString(), "--appendonly", logs);
    for (int restarts = 1; restarts <= 3; restarts++) {
      primary.ask("INCR k");
      awaitInfo(replica, "master_repl_offset", info(primary, "master_repl_offset"));
      if (restarts == 2 && logs.equals("yes")) {
        rewrite(replica);
      }
      replica.service().close();
      primary.ask("INCR k");
      replica =
          nodes.start(
              "--dir", dir.toString(), "--appendonly", logs, "--replicaof", address(primary));
      awaitInfo(replica, "master_link_status", "up");
      assertSyncs(primary, 1, restarts);
    }
    assertConverges(replica, primary);
  }

  @ParameterizedTest
  @ValueSource(strings = {"yes", "no"})
  void theReplicasOfACleanlyStoppedPrimaryResume(String logs) {
    TestNode primary = nodes.start("--dir", dir.toString(), "--appendonly", logs);
    TestNode replica = nodes.replicaOf(primary.endpoint());
    primary.ask("SET k 1");
    primary.service().close();

    TestNode restarted = nodes.start("--dir", dir.toString(), "--appendonly", logs);
    restarted.ask("INCR k");
    follow(replica, restarted.endpoint());
    assertConverges(replica, restarted);
    assertSyncs(restarted, 0, 1);
  }

  @Test
  void aPrimaryThatLostItsTailDoesNotFeedThoseWhoHoldIt() throws IOException {
    TestNode primary = nodes.start("--dir", dir.toString());
    TestNode replica = nodes.replicaOf(primary.endpoint());
    primary.ask("SET a 1");
    Path log = files(".incr.aof").getLast();
    byte[] synced = Files.readAllBytes(log);
    primary.ask("SET lost 1");
    primary.service().close();
    Files.write(log, synced);

    TestNode restarted = nodes.start("--dir", dir.toString());
    restarted.ask("SET anew 1");
    restarted.ask("SET b 1");
    follow(replica, restarted.endpoint());
    assertConverges(replica, restarted);
    assertSyncs(restarted, 1, 0);
    assertThat(files("")).noneMatch(file -> file.toString().contains("aside-"));
  }

  @Test
  void aFailedSyncLeavesTheFilesAsTheyWere() throws IOException {
    TestNode node = nodes.start("--dir", dir.toString());
    node.ask("SET k mine");
    String half = "+FULLRESYNC " + "a".repeat(40) + " 0\r\n$100\r\nREDIS0011";
    try (Socket _ = answerPsync(node, half)) {
      awaitInfo(node, "loading", "1");
    }
    node.service().close();
    assertThat(files(".rdb")).isEmpty();
    assertThat(nodes.start("--dir", dir.toString()).ask("GET k")).isEqualTo("mine");
  }

  @Test
  void aMalformedStreamCostsNeitherTheDataNorItsPlace() throws IOException {
    TestNode node = nodes.start("--dir", dir.toString());
    node.ask("SET k mine");
    String id = info(node, "master_replid");
    String offset = info(node, "master_repl_offset");
    try (Socket link = answerPsync(node, "+CONTINUE\r\n*1\r\n$x\r\n")) {
      link.getInputStream().readAllBytes();
    }
    assertThat(node.ask("GET k")).isEqualTo("mine");
    assertThat(info(node, "master_replid")).isEqualTo(id);
    assertThat(info(node, "master_repl_offset")).isEqualTo(offset);
  }

  @ParameterizedTest
  @ValueSource(strings = {"yes", "no"})
  void anUnrelatedHistoryKeepsTheOldFilesAside(String logs) throws IOException {
    TestNode primary = nodes.start();
    primary.ask("SET k theirs");
    TestNode node = nodes.start("--dir", dir.toString(), "--appendonly", logs);
    node.ask("SET k mine");
    node.ask("SAVE");
    follow(node, primary.endpoint());
    assertConverges(node, primary);
    node.service().close();

    Path aside =
        files("").stream()
            .filter(file -> file.toString().contains("aside-"))
            .findFirst()
            .orElseThrow();
    assertThat(nodes.start("--dir", aside.toString()).ask("GET k")).isEqualTo("mine");
    assertThat(nodes.start("--dir", dir.toString()).ask("GET k")).isEqualTo("theirs");
  }

  @Test
  void aReplicaThatRefusedAWriteRestartsAndTakesAFullSync() {
    TestNode primary = nodes.start();
    TestNode replica =
        nodes.replicaOf(primary.endpoint(), "--dir", dir.toString(), "--replica-read-only", "no");
    replica.ask("SET k text");
    rewrite(replica);
    primary.ask("LPUSH k v");
    awaitInfo(replica, "master_repl_offset", info(primary, "master_repl_offset"));
    replica.service().close();

    assertConverges(nodes.start("--dir", dir.toString(), "--replicaof", address(primary)), primary);
    assertSyncs(primary, 2, 0);
  }

  @Test
  void aWritableReplicaKeepsItsOwnWritesThroughAStop() {
    TestNode primary = nodes.start();
    TestNode replica = writableReplicaOf(primary);
    replica.ask("SET own 1");
    replica.service().close();

    TestNode restarted = nodes.start("--dir", dir.toString(), "--replicaof", address(primary));
    awaitInfo(restarted, "master_link_status", "up");
    assertThat(restarted.ask("GET own")).isEqualTo("1");
    assertSyncs(primary, 1, 1);
  }

  @Test
  void aPromotedReplicaGivesItsOwnWritesToItsLogAndItsReplicas() {
    TestNode primary = nodes.start();
    TestNode heir = writableReplicaOf(primary);
    TestNode other = nodes.replicaOf(primary.endpoint());
    heir.ask("SET own 1");
    heir.ask("REPLICAOF NO ONE");
    heir.ask("RENAME own renamed");
    follow(other, heir.endpoint());
    assertConverges(other, heir);
    heir.service().close();

    assertThat(nodes.start("--dir", dir.toString()).ask("GET renamed")).isEqualTo("1");
  }

  @Test
  void aPromotionWithNoOwnWritesNeedsNoRewrite() {
    TestNode primary = nodes.start();
    TestNode heir = writableReplicaOf(primary);
    primary.ask("SET k 1");
    assertConverges(heir, primary);
    heir.ask("REPLICAOF NO ONE");
    assertThat(heir.ask("INCR k")).isEqualTo("2");
    assertThat(info(heir, "aof_rewrites")).isEqualTo("1");
  }

  @Test
  void shutdownWaitsForALaggingReplicaUntilItIsAborted() throws IOException {
    TestNode primary = nodes.start("--shutdown-timeout", "600");
    Cable cable = nodes.cableTo(primary);
    nodes.replicaOf(cable.endpoint());
    cable.allow(0);
    primary.ask("SET k 1");
    RespClient operator = primary.connect();
    operator.send("SHUTDOWN");
    operator.flush();
    eventually(() -> assertThat(primary.ask("SHUTDOWN ABORT")).isEqualTo("OK"));
    assertThat(TestNode.show(operator.receive())).startsWith("ERR Errors trying to SHUTDOWN");
    assertThat(primary.ask("INCR k")).isEqualTo("2");
    primary.ask("CONFIG SET shutdown-timeout 0");
  }

  /** Plays the node's primary, and returns the link. */
  private static Socket answerPsync(TestNode node, String answer) throws IOException {
    try (ServerSocket primary = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      follow(node, new Endpoint("127.0.0.1", primary.getLocalPort()));
      Socket link = primary.accept();
      link.setSoTimeout(60_000);
      var requests = new BufferedReader(new InputStreamReader(link.getInputStream(), US_ASCII));
      for (String word = ""; !word.equals("PSYNC"); word = requests.readLine()) {
        if (word.equals("PING") || word.equals("REPLCONF")) {
          link.getOutputStream()
              .write((word.equals("PING") ? "+PONG\r\n" : "+OK\r\n").getBytes(US_ASCII));
        }
      }
      link.getOutputStream().write(answer.getBytes(US_ASCII));
      return link;
    }
  }

  private TestNode writableReplicaOf(TestNode primary) {
    TestNode replica =
        nodes.replicaOf(primary.endpoint(), "--dir", dir.toString(), "--replica-read-only", "no");
    awaitInfo(replica, "aof_rewrites", "1");
    return replica;
  }

  private static void rewrite(TestNode node) {
    awaitInfo(node, "aof_rewrite_in_progress", "0");
    assertThat(node.ask("BGREWRITEAOF")).endsWith("started");
    awaitInfo(node, "aof_rewrite_in_progress", "0");
  }

  private static String address(TestNode node) {
    return node.endpoint().host() + " " + node.endpoint().port();
  }

  private List<Path> files(String ending) {
    return Folders.find(dir, ending);
  }
}
