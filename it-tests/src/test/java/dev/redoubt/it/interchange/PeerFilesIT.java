package dev.redoubt.it.interchange;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.EmbeddedNode;
import dev.redoubt.it.support.EmbeddedNodes;
import dev.redoubt.it.support.FreePorts;
import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Responder;
import dev.redoubt.it.support.Server;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A peer and a node take turns in one folder, and each goes on from the other's files. */
@NeedsPeers
class PeerFilesIT {
  @RegisterExtension final Processes processes = new Processes();
  @RegisterExtension final EmbeddedNodes nodes = new EmbeddedNodes();

  @ParameterizedTest
  @EnumSource(names = {"REDIS", "VALKEY"})
  void snapshotsPassBackAndForth(Product product) throws IOException {
    Server peer = product.start(processes);
    String dir = peer.folder().toString();
    Samples.write(peer, "theirs");
    Map<String, String> contents = save(peer);
    peer.kill();

    EmbeddedNode node =
        nodes.start("--dir", dir, "--appendonly", "no", "--rdb-dialect", product.name());
    assertThat(Contents.of(node)).isEqualTo(contents);
    Samples.write(node, "ours");
    contents = save(node);
    node.stop();

    assertThat(Contents.of(product.start(processes, "--dir", dir))).isEqualTo(contents);
  }

  @ParameterizedTest(name = "{0}, with aof-use-rdb-preamble {1}")
  @CsvSource({"REDIS, yes", "REDIS, no", "VALKEY, yes", "VALKEY, no"})
  void logsPassBackAndForth(Product product, String preamble) throws IOException {
    Server peer =
        product.start(
            processes,
            "--appendonly",
            "yes",
            "--aof-use-rdb-preamble",
            preamble,
            "--aof-timestamp-enabled",
            "yes",
            "--save",
            "");
    String dir = peer.folder().toString();
    Map<String, String> contents = log(peer, "theirs");
    peer.stop();

    EmbeddedNode node = nodes.start("--dir", dir, "--rdb-dialect", product.name());
    assertThat(Contents.of(node)).isEqualTo(contents);
    contents = log(node, "ours");
    node.stop();

    Server again = product.start(processes, "--dir", dir, "--appendonly", "yes");
    assertThat(Contents.of(again)).isEqualTo(contents);
  }

  @Test
  void aSnapshotOfAClusterNodeLoads() throws IOException {
    Server redis =
        processes.redis(
            "--cluster-enabled",
            "yes",
            "--cluster-port",
            "" + FreePorts.next(),
            "--enable-debug-command",
            "yes");
    redis.call("CLUSTER", "ADDSLOTSRANGE", "0", "16383");
    // A new cluster takes no ordinary write for two seconds.
    redis.call("DEBUG", "POPULATE", "1");
    redis.call("SAVE");

    assertThat(nodes.start("--dir", redis.folder().toString()).call("GET", "key:0").text())
        .isEqualTo("value:0");
  }

  private static Map<String, String> save(Responder server) throws IOException {
    Map<String, String> contents = Contents.of(server);
    assertThat(server.call("SAVE").text()).isEqualTo("OK");

    return contents;
  }

  /** Leaves some of the data in the log's base, and some in its commands. */
  private static Map<String, String> log(Responder server, String name) throws IOException {
    Samples.write(server, name + "_rewritten");
    server.call("BGREWRITEAOF");
    eventually("the log is rewritten")
        .until(
            () ->
                !server.info("aof_rewrites").equals("0")
                    && server.info("aof_rewrite_in_progress").equals("0"));
    Samples.write(server, name + "_appended");
    return Contents.of(server);
  }
}
