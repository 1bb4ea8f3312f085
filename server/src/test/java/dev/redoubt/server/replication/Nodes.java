package dev.redoubt.server.replication;

import static dev.redoubt.server.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Starts nodes and cables for one test, and asks nodes about their replication. */
final class Nodes implements AfterEachCallback {
  /** How many databases the tests write to. */
  static final int DATABASES = 3;

  private final Deque<AutoCloseable> started = new ArrayDeque<>();
  private final Map<Endpoint, TestNode> reachedAt = new HashMap<>();

  TestNode start(String... options) {
    TestNode node = new TestNode(options);
    started.push(node);
    reachedAt.put(node.endpoint(), node);
    return node;
  }

  /** A replica whose link is up at both ends. The primary is the last to know. */
  TestNode replicaOf(Endpoint primary, String... options) {
    TestNode replica = start(options);
    follow(replica, primary);
    awaitInfo(replica, "master_link_status", "up");
    eventually(
        () ->
            assertThat(reachedAt.get(primary).ask("INFO replication")).doesNotContain("send_bulk"));
    return replica;
  }

  Cable cableTo(TestNode primary) throws IOException {
    Cable cable = new Cable(primary.endpoint());
    started.push(cable);
    reachedAt.put(cable.endpoint(), primary);
    return cable;
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    while (!started.isEmpty()) {
      started.pop().close();
    }
  }

  static void follow(TestNode replica, Endpoint primary) {
    assertThat(replica.ask("REPLICAOF " + primary.host() + " " + primary.port())).isEqualTo("OK");
  }

  static String info(TestNode node, String field) {
    return node.ask("INFO")
        .lines()
        .filter(line -> line.startsWith(field + ":"))
        .map(line -> line.substring(field.length() + 1))
        .findFirst()
        .orElse("");
  }

  static void awaitInfo(TestNode node, String field, String value) {
    eventually(() -> assertThat(info(node, field)).as(field).isEqualTo(value));
  }

  static void assertSyncs(TestNode primary, int full, int partial) {
    assertThat(info(primary, "sync_full")).as("full syncs").isEqualTo("" + full);
    assertThat(info(primary, "sync_partial_ok")).as("partial syncs").isEqualTo("" + partial);
  }

  /** Waits until the replica is where the primary is, and then compares all their data. */
  static void assertConverges(TestNode replica, TestNode primary) {
    for (String field : List.of("master_replid", "master_repl_offset")) {
      eventually(() -> assertThat(info(replica, field)).isEqualTo(info(primary, field)));
    }
    assertThat(contents(replica)).isEqualTo(contents(primary));
  }

  /** Long values appear as their hash codes, to keep a failure readable. */
  private static Map<String, String> contents(TestNode node) {
    Map<String, String> contents = new TreeMap<>();
    for (int database = DATABASES - 1; database >= 0; database--) {
      node.ask("SELECT " + database);
      for (String key : node.call("KEYS", "*").texts()) {
        String value = value(node, key);
        String shown = value.length() > 100 ? "#" + value.hashCode() : value;
        contents.put(database + " " + key, shown + " " + node.ask("PEXPIRETIME " + key));
      }
    }
    return contents;
  }

  private static String value(TestNode node, String key) {
    return switch (node.ask("TYPE " + key)) {
      case "string" -> node.ask("GET " + key);
      case "MBbloom--" -> node.ask("BF.INFO " + key) + node.ask("BF.MEXISTS " + key + " 1 2 3 4 5");
      case "list" -> node.ask("LRANGE " + key + " 0 -1");
      // These depend on a node's own clock and pages.
      case "stream" ->
          node.ask("XINFO STREAM " + key + " FULL COUNT 0")
              .replaceAll("(-time|radix-tree-\\w+), -?\\d+", "");
      case "zset" -> node.ask("ZRANGE " + key + " 0 -1 WITHSCORES");
      case "set" -> node.call("SMEMBERS", key).texts().stream().sorted().toList().toString();
      default -> {
        List<String> fields = node.call("HKEYS", key).texts().stream().sorted().toList();
        yield fields.stream()
            .map(f -> f + "=" + node.call("HGET", key, f).text())
            .toList()
            .toString();
      }
    };
  }
}
