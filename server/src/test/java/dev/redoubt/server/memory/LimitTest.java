package dev.redoubt.server.memory;

import static dev.redoubt.server.Patience.eventually;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.TestClient;
import dev.redoubt.server.TestNode;
import dev.redoubt.server.config.EvictionPolicy;
import dev.redoubt.server.engine.Room;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LimitTest {
  private static final String VALUE = "v".repeat(1000);

  private final TestNode node = new TestNode();

  @AfterEach
  void stop() throws IOException {
    node.close();
  }

  private static long info(TestNode node, String field) {
    String text = node.ask("INFO");
    int start = text.indexOf("\n" + field + ":") + field.length() + 2;
    return Long.parseLong(text.substring(start, text.indexOf('\r', start)));
  }

  /** Runs a line of Lua for each {@code i} from 1 to {@code count}. */
  private void repeat(int count, String body) {
    assertThat(node.call("EVAL", "for i = 1, " + count + " do " + body + " end", "0").isNil())
        .isTrue();
  }

  private String eval(String script) {
    return TestNode.show(node.call("EVAL", script, "0"));
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NOEVICTION")
  void eachPolicyKeepsToTheLimitWithTheKeysThatItMayEvict(EvictionPolicy policy) {
    node.ask("CONFIG SET maxmemory 100kb maxmemory-policy " + policy.name().replace('_', '-'));
    node.ask("SET lasting value");
    for (int i = 0; i < 200; i++) {
      assertThat(node.ask("SET timed" + i + " " + VALUE + " EX 1000")).isEqualTo("OK");
    }
    // Eviction that runs out of its time goes on in the background.
    eventually(
        () -> {
          assertThat(info(node, "used_memory")).isBetween(95_000L, 102_400L);
          assertThat(info(node, "evicted_keys") + node.call("DBSIZE").number()).isEqualTo(201);
        });

    String last = "";
    for (int i = 0; i < 200; i++) {
      last = node.ask("SET lasting" + i + " " + VALUE);
    }
    assertThat(last).isEqualTo(policy.onlyTimedKeys ? Room.FULL : "OK");
    assertThat(node.ask("EXISTS lasting").equals("1") || !policy.onlyTimedKeys).isTrue();
  }

  @Test
  void aFullNodeRefusesOnlyWhatGrowsTheData() {
    node.ask("MSET a 1 b 2");
    node.ask("CONFIG SET maxmemory 1");

    assertThat(node.ask("SET c 3")).isEqualTo(Room.FULL);
    assertThat(node.ask("GET a")).isEqualTo("1");
    assertThat(node.ask("DEL b")).isEqualTo("1");
    node.ask("CONFIG SET maxmemory 0");
    assertThat(node.ask("SET c 3")).isEqualTo("OK");
  }

  @Test
  void aTransactionIsRefusedWholeOrRunWhole() throws IOException {
    TestClient client = new TestClient(node);
    List.of("MULTI", "SET a 1").forEach(client::ask);
    node.ask("CONFIG SET maxmemory 1");
    assertThat(client.ask("EXEC"))
        .isEqualTo("EXECABORT Transaction discarded because of: " + Room.FULL);

    client.ask("MULTI");
    assertThat(client.ask("GET a")).isEqualTo("QUEUED");
    assertThat(client.ask("SET a 1")).isEqualTo(Room.FULL);
    assertThat(client.ask("EXEC")).startsWith("EXECABORT");

    node.ask("CONFIG SET maxmemory 0");
    List.of("MULTI", "CONFIG SET maxmemory 1", "SET a 1").forEach(client::ask);
    assertThat(client.ask("EXEC")).isEqualTo("[OK, OK]");
  }

  @Test
  void aScriptIsStoppedOnlyBeforeItsFirstWrite() {
    String set = "return redis.call('set', 'a', 1)";
    node.call("FUNCTION", "LOAD", "#!lua name=lib\nredis.register_function('f', function() end)");
    node.ask("CONFIG SET maxmemory 1");

    assertThat(eval(set)).startsWith(Room.FULL + " script: ");
    assertThat(eval("redis.call('del', 'missing') " + set)).isEqualTo("OK");
    assertThat(eval("#!lua\nreturn 1")).isEqualTo(Room.FULL);
    assertThat(eval("#!lua flags=no-writes\nreturn 1")).isEqualTo("1");
    assertThat(eval("#!lua flags=allow-oom\n" + set)).isEqualTo("OK");
    assertThat(node.ask("FCALL f 0")).isEqualTo(Room.FULL);
  }

  @Test
  void everyoneWhoFollowsAKeyHearsOfItsEviction() throws IOException {
    TestClient subscriber = new TestClient(node);
    TestClient cache = TestClient.resp3(node);
    TestClient watcher = new TestClient(node);
    node.ask("SET key value");
    node.ask("CONFIG SET notify-keyspace-events Eex");
    subscriber.ask("PSUBSCRIBE *");
    List.of("CLIENT TRACKING on", "GET key").forEach(cache::ask);
    List.of("WATCH key", "MULTI").forEach(watcher::ask);

    node.ask("CONFIG SET maxmemory 1 maxmemory-policy allkeys-lru");

    assertThat(subscriber.next()).isEqualTo("[pmessage, *, __keyevent@0__:evicted, key]");
    assertThat(cache.next()).isEqualTo(">[invalidate, [key]]");
    assertThat(watcher.ask("EXEC")).isEqualTo("nil");
  }

  @Test
  void aReplicaLosesJustWhatItsPrimaryEvicts() throws IOException {
    String primary = "127.0.0.1 " + node.endpoint().port();
    try (TestNode replica = new TestNode("--maxmemory", "1", "--maxmemory-policy", "allkeys-lru")) {
      replica.ask("REPLICAOF " + primary);
      eventually(() -> assertThat(replica.ask("INFO")).contains("master_link_status:up"));
      node.ask("CONFIG SET maxmemory 100kb maxmemory-policy allkeys-random");
      for (int i = 0; i < 300; i++) {
        node.ask("SET key" + i + " " + VALUE);
      }

      eventually(
          () ->
              assertThat(replica.call("KEYS", "*").texts())
                  .hasSizeBetween(80, 100)
                  .hasSameElementsAs(node.call("KEYS", "*").texts()));
      assertThat(info(replica, "evicted_keys")).isZero();

      replica.ask("CONFIG SET replica-ignore-maxmemory no");
      eventually(() -> assertThat(replica.ask("DBSIZE")).isEqualTo("0"));
    }
  }

  @Test
  void nothingIsEvictedWhileWritesArePaused() {
    node.ask("SET key value");
    node.ask("CLIENT PAUSE 600000 WRITE");
    node.ask("CONFIG SET maxmemory 1 maxmemory-policy allkeys-lru");
    assertThat(node.ask("EXISTS key")).isEqualTo("1");

    node.ask("CLIENT UNPAUSE");
    assertThat(node.ask("EXISTS key")).isEqualTo("0");
  }

  @Test
  void aMuchLowerLimitIsReachedInTheBackgroundWhileWritesGoOn() {
    repeat(50_000, "redis.call('set', i, i)");
    node.ask(
        "CONFIG SET maxmemory 100kb maxmemory-policy allkeys-lru maxmemory-eviction-tenacity 0");

    for (int i = 0; i < 200; i++) {
      assertThat(node.ask("SET key" + i + " " + VALUE)).isEqualTo("OK");
    }

    eventually(() -> assertThat(info(node, "used_memory")).isBetween(90_000L, 102_400L));
  }

  @Test
  void writesThatWaitForRoomAllRunThoughTheirClientHasStoppedSending() throws IOException {
    repeat(50_000, "redis.call('set', i, i)");
    String requests =
        "CONFIG SET maxmemory 200kb maxmemory-policy allkeys-lru maxmemory-eviction-tenacity 0\r\n"
            + IntStream.range(0, 100)
                .mapToObj(i -> "SETRANGE key" + i + " 99999 x\r\n")
                .collect(joining());

    try (Socket socket = new Socket(node.endpoint().host(), node.endpoint().port())) {
      socket.getOutputStream().write(requests.getBytes(US_ASCII));
      socket.shutdownOutput();
      assertThat(socket.getInputStream()).hasContent("+OK\r\n" + ":100000\r\n".repeat(100));
    }
  }

  @Test
  void aDeletedValueIsFreedBeforeAnyKeyIsEvictedForItsSake() throws IOException {
    repeat(50_000, "redis.call('sadd', 'large', 'member' .. i)");
    node.ask("SET small value");
    TestClient client = new TestClient(node);

    List.of("MULTI", "DEL large", "CONFIG SET maxmemory 50kb maxmemory-policy allkeys-lru", "EXEC")
        .forEach(client::ask);

    assertThat(node.ask("SET other value")).isEqualTo("OK");
    eventually(() -> assertThat(info(node, "lazyfreed_objects")).isOne());
    assertThat(info(node, "evicted_keys")).isZero();
  }

  @Test
  void aKeyTellsItsIdleTimeOrItsFrequencyAsThePolicyHasIt() {
    String restore = "redis.call('restore', '%s', 0, redis.call('dump', 'key'), '%s', 100)";
    node.ask("SET key value");
    eval(restore.formatted("idle", "idletime"));
    assertThat(node.call("OBJECT", "IDLETIME", "idle").number()).isBetween(100L, 200L);
    assertThat(node.ask("OBJECT FREQ key"))
        .startsWith("ERR An LFU maxmemory policy is not selected");

    node.ask("CONFIG SET maxmemory-policy allkeys-lfu lfu-log-factor 0 lfu-decay-time 0");
    eval(restore.formatted("frequent", "freq"));
    node.ask("GET frequent");
    node.ask("RENAME frequent renamed");
    assertThat(node.ask("OBJECT FREQ renamed")).isEqualTo("102");
    assertThat(node.ask("OBJECT IDLETIME key"))
        .startsWith("ERR An LFU maxmemory policy is selected");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          "'set', i, text";                           "'del', i"
          "'sadd', 'key', text .. i";                 "'srem', 'key', text .. i"
          "'hsetex', 'key', 'ex', 999, 'fields', 1, i, text"; "'hdel', 'key', i"
          "'zadd', 'key', i, text .. i";              "'zrem', 'key', text .. i"
          "'rpush', math.floor(i / 2), text .. text"; "'del', math.floor(i / 2)"
          "'xadd', 'key', i, 'field', text";          "'xdel', 'key', i"
          """,
      quoteCharacter = '"')
  void pagesComeBackAfterMostOfTheDataIsDeleted(String add, String remove) {
    node.ask(
        "CONFIG SET list-max-listpack-size 1 stream-node-max-entries 1 active-defrag-ignore-bytes"
            + " 1mb");
    String text = "local text = string.rep('x', 500) ";
    repeat(40_000, text + "redis.call(" + add + ")");
    long full = info(node, "allocator_active");

    repeat(40_000, text + "if i % 20 > 1 then redis.call(" + remove + ") end");

    eventually(
        () -> {
          node.ask("MEMORY PURGE");
          assertThat(info(node, "allocator_active")).isLessThan(full * 3 / 10);
        });
    assertThat(info(node, "active_defrag_hits")).isPositive();
  }
}
