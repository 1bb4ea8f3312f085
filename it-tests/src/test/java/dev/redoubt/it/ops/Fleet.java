package dev.redoubt.it.ops;

import static dev.redoubt.it.support.Patience.NEVER_MILLIS;
import static dev.redoubt.it.support.Patience.eventually;
import static dev.redoubt.it.support.Server.HOST;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.redoubt.cli.connect.Exit;
import dev.redoubt.it.sentinel.InProcess;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import dev.redoubt.sentinel.Sentinel;
import dev.redoubt.server.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A group whose members all have a password, and are down only once they have stopped. */
final class Fleet implements AutoCloseable {
  static final String NAME = "orders";
  static final String PASSWORD = "open-sesame";

  final List<Node> nodes = new ArrayList<>();
  final List<Sentinel> sentinels = new ArrayList<>();
  private final InProcess members;

  Fleet(Path folder, int replicaCount, int sentinelCount) throws IOException {
    members = new InProcess(folder);
    nodes.add(node());
    for (int i = 0; i < replicaCount; i++) {
      nodes.add(node("--replicaof", HOST, "" + nodes.getFirst().port()));
    }
    for (int i = 0; i < sentinelCount; i++) {
      var lines = new ArrayList<>(InProcess.monitor(NAME, nodes.getFirst(), sentinelCount / 2 + 1));
      lines.add("sentinel auth-pass " + NAME + " " + PASSWORD);
      sentinels.add(sentinel(lines));
    }
    awaitWhole();
  }

  static String address(int port) {
    return HOST + ":" + port;
  }

  static Run run(int port, String command) {
    return Run.of(signed(port, command));
  }

  static String signed(int port, String command) {
    return "%s -h %s -p %d -a %s".formatted(command, HOST, port, PASSWORD);
  }

  static RespValue call(int port, String command) throws IOException {
    try (RespClient client = InProcess.connect(port)) {
      client.call("AUTH", PASSWORD);
      return client.call(command.split(" ", -1));
    }
  }

  static List<String> column(JsonObject parent, String array, String field) {
    return parent.getAsJsonArray(array).asList().stream()
        .map(JsonElement::getAsJsonObject)
        .map(element -> element.get(field).getAsString())
        .toList();
  }

  /** Runs a command with the first sentinel's address. */
  Run run(String command) {
    return run(sentinels.getFirst().port(), command);
  }

  /**
   * As {@link #run}, once the sentinels have a leader, which a slow machine costs them at times.
   */
  Run runWithQuorum(String command) {
    return eventually("the sentinels have a quorum")
        .until(() -> run(command), run -> run.status() != Exit.NO_QUORUM.code());
  }

  /** The primary gives up a replica that has left only by a timeout. */
  void removeReplica(String address) throws IOException {
    int primary = primary().port();
    call(primary, "CONFIG SET in-sync-timeout-milliseconds 1000");
    try {
      runWithQuorum("remove replica " + address).ok();
    } finally {
      call(primary, "CONFIG SET in-sync-timeout-milliseconds " + NEVER_MILLIS);
    }
  }

  JsonObject status() {
    return run("status --json").json();
  }

  Node primary() {
    String address = status().getAsJsonObject("primary").get("address").getAsString();
    return nodes.stream()
        .filter(node -> address(node.port()).equals(address))
        .findAny()
        .orElseThrow();
  }

  Node aReplica() {
    Node primary = primary();
    return nodes.stream().filter(node -> !node.equals(primary)).findAny().orElseThrow();
  }

  /** Starts a node that is in no group, unless the options say so. */
  Node node(String... options) throws IOException {
    String[] usual = {"--requirepass", PASSWORD, "--masterauth", PASSWORD};
    return members.node(ObjectArrays.concat(usual, options, String.class));
  }

  Sentinel sentinel(List<String> lines) throws IOException {
    var all = new ArrayList<>(lines);
    all.add("requirepass " + PASSWORD);
    return members.sentinel(all);
  }

  void awaitWhole() {
    for (Sentinel sentinel : sentinels) {
      eventually("a sentinel sees the whole group")
          .untilAsserted(
              () -> {
                JsonObject status = run(sentinel.port(), "status --json").ok().json();
                assertThat(column(status, "replicas", "in_sync"))
                    .hasSize(nodes.size() - 1)
                    .containsOnly("true");
                assertThat(column(status, "sentinels", "up"))
                    .hasSize(sentinels.size())
                    .containsOnly("true");
              });
    }
  }

  @Override
  public void close() {
    members.close();
  }
}
