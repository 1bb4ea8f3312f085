package dev.redoubt.it;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.redoubt.it.support.Child;
import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Programs;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Links with a real Redis or Valkey at the other end. */
@NeedsPeers
class PeerReplicationIT {
  private static final List<String> DATABASES = List.of("0", "7");

  /** Each {@code @} becomes a prefix for keys, and each {@code #} the number of the round. */
  private static final List<String> WRITES =
      List.of(
          "SET @string# value#",
          "SET @timed# # EX 100000",
          "INCRBYFLOAT @float 0.1",
          "RPUSH @list # element#",
          "EXPIRE @list 100000",
          "XGROUP CREATE @stream g# $ MKSTREAM",
          "XADD @stream MAXLEN ~ 20 LIMIT 500 * field #",
          "XREADGROUP GROUP g0 c# STREAMS @stream >",
          "XAUTOCLAIM @stream g0 c# 0 0 COUNT 1",
          "SADD @numbers #",
          "SADD @set a# b#",
          "SPOP @set",
          "HSET @hash field# #",
          "HINCRBY @hash count 3",
          "ZADD @zset #.25 member# -inf lowest");

  @RegisterExtension final Processes processes = new Processes();

  @ParameterizedTest
  @ValueSource(strings = {"redis", "valkey"})
  void aPeerThatFollowsUsGetsTheSameDataAndResumes(String kind) throws IOException {
    Server primary = processes.node();
    Server peer = start(kind);
    write(primary, "saved:");
    follow(peer, primary);
    write(primary, "streamed:");
    assertConverges(peer, primary);

    assertThat(primary.call("CLIENT", "KILL", "TYPE", "replica").number()).isEqualTo(1);
    write(primary, "resumed:");
    try (RespClient client = primary.connect()) {
      client.call("HDECRBY", "resumed:hash", "count", "1");
      assertThat(client.call("WAIT", "1", "0").number()).isEqualTo(1);
    }

    assertConverges(peer, primary);
    assertThat(primary.info("sync_full")).isEqualTo("1");
    assertThat(primary.info("sync_partial_ok")).isEqualTo("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"redis", "valkey"})
  void failoverPassesTheLeadToAPeerAndBack(String kind) throws IOException {
    Server ours = processes.node();
    Server peer = start(kind);
    follow(peer, ours);
    write(ours, "ours:");

    failOver(ours, peer);
    write(peer, "theirs:");
    assertConverges(ours, peer);
    assertThat(peer.info("sync_full")).isEqualTo("0");

    failOver(peer, ours);
    write(ours, "again:");
    assertConverges(peer, ours);
    assertThat(ours.info("sync_full")).isEqualTo("1");
  }

  private static void failOver(Server from, Server to) {
    eventually("the replica is online").until(() -> from.info("slave0").contains("online"));
    assertThat(from.call("FAILOVER", "TO", Server.HOST, "" + to.port()).text()).isEqualTo("OK");
    eventually("the roles have swapped").until(() -> from.info("master_link_status").equals("up"));
    assertThat(to.info("role")).isEqualTo("master");
  }

  @ParameterizedTest(name = "repl-diskless-sync {0}")
  @ValueSource(strings = {"yes", "no"})
  void weFollowRedis(String diskless) throws IOException {
    Server redis =
        processes.redis("--repl-diskless-sync", diskless, "--repl-diskless-sync-delay", "0");
    redis.call("MSET", "compressed", "value".repeat(100), "number", "70000");
    write(redis, "saved:");
    Server replica = processes.node();
    follow(replica, redis);
    write(redis, "streamed:");

    assertConverges(replica, redis);
  }

  @ParameterizedTest
  @ValueSource(strings = {"redis", "valkey"})
  void keysMigrateFromAPeerAndBack(String kind) throws IOException {
    Server peer = start(kind);
    Server node = processes.node();
    write(peer, "moved:");
    Map<String, String> values = withoutDeadlines(contents(peer));
    migrate(peer, node);
    assertThat(withoutDeadlines(contents(node))).isEqualTo(values);
    migrate(node, peer);
    assertThat(withoutDeadlines(contents(peer))).isEqualTo(values);
  }

  @Test
  void redisCliFetchesASnapshotThatRedisOpens() throws IOException {
    Server primary = processes.node();
    write(primary, "saved:");
    Child fetch =
        processes.run(Programs.peer("redis-cli"), "-p", "" + primary.port(), "--rdb", "copy.rdb");
    assertThat(fetch.awaitExit()).as(fetch.output()).isZero();

    Server redis = processes.redis("--dir", fetch.folder().toString(), "--dbfilename", "copy.rdb");
    assertThat(contents(redis)).isNotEmpty().isEqualTo(contents(primary));
  }

  private static void migrate(Server from, Server to) throws IOException {
    try (RespClient client = from.connect()) {
      for (String database : DATABASES) {
        client.call("SELECT", database);
        for (String key : client.call("KEYS", "*").texts()) {
          assertThat(
                  client
                      .call("MIGRATE", Server.HOST, "" + to.port(), key, database, "60000")
                      .text())
              .as(key)
              .isEqualTo("OK");
        }
      }
    }
    assertThat(contents(from)).isEmpty();
  }

  /** A key travels with the time that it has left, so its deadline shifts a little. */
  private static Map<String, String> withoutDeadlines(Map<String, String> contents) {
    return Maps.transformValues(contents, value -> value.replaceFirst("^\\d+", "timed"));
  }

  @ParameterizedTest(name = "from {0} to {1}")
  @CsvSource({"redis, redoubt", "valkey, redoubt", "redoubt, redis"})
  void deadlinesOfFieldsCrossALink(String from, String to) {
    Server primary = start(from);
    Server replica = start(to);
    for (String key : List.of("saved", "streamed")) {
      primary.call("HSET", key + ":small", "a", "1", "b", "2", "c", "3");
      primary.call("HSET", key + ":large", "a", "1", "b", "2", "c", "x".repeat(100));
      for (String size : List.of(":small", ":large")) {
        primary.call("HEXPIRE", key + size, "1000", "FIELDS", "1", "a");
        primary.call("HSETEX", key + size, "EX", "2000", "FIELDS", "1", "b", "4");
        primary.call("HINCRBYFLOAT", key + size, "b", "0.5");
      }
      follow(replica, primary);
    }
    for (String key : primary.call("KEYS", "*").texts()) {
      String[] deadlines = {"HPEXPIRETIME", key, "FIELDS", "3", "a", "b", "c"};
      eventually(key + " has the same deadlines")
          .until(() -> replica.call(deadlines).equals(primary.call(deadlines)));
    }
    assertThat(replica.info("db0")).contains("subexpiry=4");
  }

  private Server start(String kind) {
    return switch (kind) {
      case "redis" -> processes.redis("--repl-diskless-sync-delay", "0");
      case "valkey" -> processes.valkey("--repl-diskless-sync-delay", "0");
      default -> processes.node();
    };
  }

  private static void follow(Server replica, Server primary) {
    replica.call("REPLICAOF", Server.HOST, "" + primary.port());
    eventually("the link is up").until(() -> replica.info("master_link_status").equals("up"));
  }

  private static void write(Server server, String prefix) throws IOException {
    try (RespClient client = server.connect()) {
      for (String database : DATABASES) {
        client.call("SELECT", database);
        for (int round = 0; round < 150; round++) {
          for (String write : WRITES) {
            String command = write.replace("@", prefix).replace("#", "" + round);
            assertThat(client.call(command.split(" ", -1)).isError()).as(command).isFalse();
          }
        }
      }
    }
  }

  private static void assertConverges(Server replica, Server primary) throws IOException {
    eventually("the replica has caught up")
        .until(() -> replica.info("slave_repl_offset").equals(primary.info("master_repl_offset")));
    assertThat(contents(replica)).isNotEmpty().isEqualTo(contents(primary));
  }

  private static Map<String, String> contents(Server server) throws IOException {
    Map<String, String> contents = new TreeMap<>();
    try (RespClient client = server.connect()) {
      for (String database : DATABASES) {
        client.call("SELECT", database);
        for (String key : client.call("KEYS", "*").texts()) {
          long deadline = client.call("PEXPIRETIME", key).number();
          contents.put(database + " " + key, deadline + " " + value(client, key));
        }
      }
    }
    return contents;
  }

  private static Object value(RespClient client, String key) throws IOException {
    return switch (client.call("TYPE", key).text()) {
      case "string" -> client.call("GET", key).text();
      case "list" -> client.call("LRANGE", key, "0", "-1").texts();
      case "stream" ->
          List.of(
              client.call("XRANGE", key, "-", "+"),
              client.call("XINFO", "GROUPS", key).elements().getFirst(),
              client.call("XPENDING", key, "g0"));
      case "zset" -> client.call("ZRANGE", key, "0", "-1", "WITHSCORES").texts();
      case "set" -> client.call("SMEMBERS", key).texts().stream().sorted().toList();
      default -> {
        List<String> words = client.call("HGETALL", key).texts();
        Map<String, String> fields = new TreeMap<>();
        for (int i = 0; i < words.size(); i += 2) {
          fields.put(words.get(i), words.get(i + 1));
        }
        yield fields;
      }
    };
  }
}
