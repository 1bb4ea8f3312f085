package dev.redoubt.it.interchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.EmbeddedNode;
import dev.redoubt.it.support.EmbeddedNodes;
import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Responder;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values that travel one at a time, by {@code DUMP} and {@code RESTORE} or by {@code MIGRATE}. */
@NeedsPeers
class PayloadsIT {
  @RegisterExtension final Processes processes = new Processes();
  @RegisterExtension final EmbeddedNodes nodes = new EmbeddedNodes();

  @ParameterizedTest(name = "from {0}, with a {1} replica")
  @CsvSource({"REDIS, VALKEY", "VALKEY, REDIS"})
  void payloadsOfAPeerReachOurReplicaAndReturn(Product product, Product other) throws IOException {
    Server peer = product.start(processes);
    EmbeddedNode node = nodes.start("--rdb-dialect", product.name());
    Server replica = other.start(processes);
    Product.follow(replica, node);
    Samples.write(peer, "moved");
    Map<String, String> contents = Contents.of(peer);

    copy(peer, node);
    assertThat(Contents.of(node)).isEqualTo(contents);
    Product.awaitWrites(replica, node);
    assertThat(Contents.of(replica)).isEqualTo(contents);

    peer.call("FLUSHALL");
    copy(node, peer);
    assertThat(Contents.of(peer)).isEqualTo(contents);

    assertMigrates(peer, node);
    assertMigrates(node, peer);
  }

  private static void copy(Responder from, Responder to) throws IOException {
    try (RespClient source = from.connect();
        RespClient target = to.connect()) {
      for (String database : Samples.DATABASES) {
        source.call("SELECT", database);
        target.call("SELECT", database);
        for (String key : source.call("KEYS", "*").texts()) {
          long deadline = Math.max(0, source.call("PEXPIRETIME", key).number());
          restore(
              target,
              "RESTORE " + key + " " + deadline,
              source.call("DUMP", key).bytes(),
              "ABSTTL");
        }
      }
      restore(target, "FUNCTION RESTORE", source.call("FUNCTION", "DUMP").bytes(), "FLUSH");
    }
  }

  private static void restore(RespClient target, String command, byte[] payload, String option)
      throws IOException {
    List<byte[]> words = new ArrayList<>(Samples.bytes(command.split(" ", -1)));
    words.add(payload);
    words.addAll(Samples.bytes(option));
    target.send(words);
    assertThat(target.receive().text()).as(command).isEqualTo("OK");
  }

  private static void assertMigrates(Responder from, Responder to) {
    String key = "moved:small:fields";
    String[] deadline = {"HPEXPIRETIME", key, "FIELDS", "1", "timed1"};
    long expected = from.call(deadline).elements().getFirst().number();
    String port = "" + to.port();

    assertThat(from.call("MIGRATE", Server.HOST, port, key, "0", "60000", "REPLACE").text())
        .isEqualTo("OK");
    assertThat(from.call("EXISTS", key).number()).isZero();
    assertThat(to.call(deadline).elements().getFirst().number()).isPositive().isEqualTo(expected);
  }
}
