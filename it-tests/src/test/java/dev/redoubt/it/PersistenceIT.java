package dev.redoubt.it;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Child;
import dev.redoubt.it.support.EmbeddedNode;
import dev.redoubt.it.support.EmbeddedNodes;
import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Programs;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLongArray;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -Dkills=200} makes the first test longer, and {@code -Dseed=N} different. */
class PersistenceIT {
  private static final int WRITERS = 2;
  private static final int DEPTH = 16;
  private static final int BALLAST_KEYS = 40_000;
  private static final String FILL =
      "for i = 1, ARGV[1] do redis.call('set', 'ballast:' .. i, ARGV[2] .. i) end";

  @RegisterExtension final Processes processes = new Processes();
  @RegisterExtension final EmbeddedNodes nodes = new EmbeddedNodes();

  private final AtomicLongArray acknowledged = new AtomicLongArray(WRITERS);

  @Test
  void noKillLosesAnAcknowledgedWrite() throws Exception {
    long seed = Long.getLong("seed", 1);
    Random random = new Random(seed);
    Server node = processes.quickNode();
    node.call("EVAL", FILL, "0", "" + BALLAST_KEYS, "ballast");
    for (int kill = 0; kill < Integer.getInteger("kills", 4); kill++) {
      node.call("CONFIG", "SET", "appendfsync", List.of("always", "everysec", "no").get(kill % 3));
      try (ExecutorService threads = Executors.newCachedThreadPool()) {
        List<Future<?>> work = new ArrayList<>();
        long enough = acknowledged.get(0) + random.nextInt(1, 3000);
        for (int i = 0; i < WRITERS; i++) {
          int writer = i;
          work.add(threads.submit(() -> untilKilled(node, client -> write(client, writer))));
        }
        String background = List.of("BGREWRITEAOF", "BGSAVE", "BGREWRITEAOF", "PING").get(kill % 4);
        work.add(threads.submit(() -> untilKilled(node, client -> client.call(background))));
        eventually("writes are acknowledged")
            .pollInterval(Duration.ofMillis(1))
            .until(
                () ->
                    (acknowledged.get(0) >= enough && acknowledged.get(1) > 0)
                        || work.stream().anyMatch(Future::isDone));
        node.kill();
        for (Future<?> task : work) {
          task.get();
        }
      }
      node.restart();
      assertKept(node, "seed %d, kill %d".formatted(seed, kill));
    }
    assertThat(node.call("DBSIZE").text()).isEqualTo("" + (BALLAST_KEYS + 2 * WRITERS));
  }

  @Test
  void sigtermSaves() {
    Server node = processes.quickNode("--appendonly", "no");
    node.call("SET", "k", "saved");
    assertThat(node.stop()).isZero();
    node.restart();
    assertThat(node.call("GET", "k").text()).isEqualTo("saved");
  }

  @Test
  void aLoadGivesWayToSigtermAndSavesNothing(@TempDir Path dir) throws IOException {
    String endless = "*3\r\n$4\r\nEVAL\r\n$17\r\nwhile true do end\r\n$1\r\n0\r\n";
    Files.writeString(
        dir.resolve("appendonly.aof"), "*1\r\n$4\r\nPING\r\n".repeat(100_000) + endless);
    Child node = launchIn(dir);
    node.awaitOutput("answering LOADING");
    assertThat(node.stop()).isZero();
    assertThat(dir.resolve("dump.rdb")).doesNotExist();
    assertThat(dir.resolve("appendonly.aof")).exists();
  }

  @Test
  void damageLateInALongLogEndsTheProcessWithItsPlace(@TempDir Path dir) throws IOException {
    String good = "*2\r\n$4\r\nINCR\r\n$1\r\nn\r\n".repeat(100_000);
    Files.writeString(dir.resolve("appendonly.aof"), good + "?" + good);
    Child node = launchIn(dir);
    assertThat(node.awaitExit()).isOne();
    assertThat(node.output()).contains("appendonly.aof, at offset " + good.length());
  }

  @NeedsPeers
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPeerOpensTheLogOfAReplicaAndHandsItBack(boolean isRedis, @TempDir Path dir)
      throws IOException {
    EmbeddedNode primary = nodes.start("--repl-ping-replica-period", "1");
    try (RespClient client = primary.connect()) {
      client.call("SELECT", "2");
      client.call("SET", "base", "1");
      Server replica =
          processes.quickNode(
              "--dir", dir.toString(), "--replicaof", Server.HOST, "" + primary.port());
      eventually("the link is up").until(() -> replica.info("master_link_status").equals("up"));
      client.call("SET", "early", "1");
      client.call("WAIT", "1", "0");
      eventually("a rewrite begins").until(() -> !replica.call("BGREWRITEAOF").isError());
      eventually("it ends").until(() -> replica.info("aof_rewrite_in_progress").equals("0"));
      client.call("SET", "late", "1");
      client.call("WAIT", "1", "0");
      assertThat(replica.stop()).isZero();
    }

    String[] options = {"--dir", dir.toString(), "--appendonly", "yes", "--save", ""};
    Server peer = isRedis ? processes.redis(options) : processes.valkey(options);
    assertThat(peer.info("db2")).startsWith("keys=3,");
    peer.call("SET", "theirs", "1");
    peer.stop();

    EmbeddedNode node = nodes.start("--dir", dir.toString());
    assertThat(node.info("db2")).startsWith("keys=3,");
    assertThat(node.call("GET", "theirs").text()).isEqualTo("1");
    assertThat(node.info("master_replid2")).isNotEqualTo(primary.info("master_replid"));
  }

  private interface Round {
    void run(RespClient client) throws IOException;
  }

  private static void untilKilled(Server node, Round round) {
    try (RespClient client = node.connect()) {
      while (node.isAlive()) {
        round.run(client);
      }
    } catch (IOException e) {
      // That is how the kill shows.
    }
  }

  /** The counter and the string's length go up together, so a lost or halved write shows. */
  private void write(RespClient client, int writer) throws IOException {
    for (int i = 0; i < DEPTH; i++) {
      client.send("MULTI");
      client.send("INCR", "count:" + writer);
      client.send("APPEND", "tally:" + writer, "x");
      client.send("EXEC");
    }
    client.flush();
    for (int i = 1; i <= 4 * DEPTH; i++) {
      RespValue reply = client.receive();
      if (i % 4 == 0) {
        long count = Long.parseLong(reply.elements().getFirst().text());
        assertThat(count).isEqualTo(acknowledged.incrementAndGet(writer));
      }
    }
  }

  private void assertKept(Server node, String when) {
    for (int writer = 0; writer < WRITERS; writer++) {
      long count = Long.parseLong(node.call("INCRBY", "count:" + writer, "0").text());
      long known = acknowledged.getAndSet(writer, count);
      assertThat(count).as(when).isBetween(known, known + DEPTH);
      assertThat(node.call("STRLEN", "tally:" + writer).text()).as(when).isEqualTo("" + count);
    }
  }

  private Child launchIn(Path dir) {
    return processes.run(
        Programs.redoubt(),
        "server",
        "--port",
        "any",
        "--bind",
        Server.HOST,
        "--dir",
        dir.toString());
  }
}
