package dev.redoubt.server.tracking;

import static dev.redoubt.server.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.TestClient;
import dev.redoubt.server.TestNode;
import dev.redoubt.server.engine.Batch;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.Connection;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.engine.InnerConnection;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TrackingTest {
  private final TestNode node = new TestNode();

  @AfterEach
  void stop() throws IOException {
    node.close();
  }

  private TestClient tracking(String options) throws IOException {
    TestClient client = TestClient.resp3(node);
    assertThat(client.ask("CLIENT TRACKING " + options)).isEqualTo("OK");
    return client;
  }

  @Test
  void tellsOnceOfAKeyThatWasRead() throws IOException {
    TestClient cache = tracking("ON");
    cache.ask("MGET a b");
    node.ask("MSET a 1 c 1");
    node.ask("SET a 2");
    assertThat(cache.drain()).containsExactly(">[invalidate, [a]]");
    assertThat(cache.ask("SET b 1")).isEqualTo("OK");
    assertThat(cache.drain()).containsExactly(">[invalidate, [b]]");
    node.ask("SWAPDB 0 1");
    assertThat(cache.drain()).containsExactly(">[invalidate, nil]");
  }

  @Test
  void tellsOfExpiryButNotOfOwnWritesWithNoLoop() throws IOException {
    TestClient cache = tracking("ON BCAST NOLOOP");
    cache.ask("SET own 1");
    cache.ask("SET brief 1 PX 1");
    assertThat(cache.next()).isEqualTo(">[invalidate, [brief]]");
    assertThat(cache.drain()).isEmpty();
  }

  @Test
  void tellsOfAnEvictionBeforeTheReplyThatItMadeRoomFor() throws IOException {
    TestClient cache = tracking("ON");
    node.ask("CONFIG SET maxmemory 1mb maxmemory-policy volatile-random");
    cache.ask("SET timed 1 EX 1000");
    cache.ask("GET timed");

    assertThat(cache.ask("SETBIT large 16000000 0")).isEqualTo("0");
    assertThat(cache.ask("STRLEN large")).isEqualTo(">[invalidate, [timed]]");
    assertThat(cache.next()).isEqualTo("2000001");
  }

  @Test
  void broadcastsOneMessageForEachPrefix() throws IOException {
    TestClient cache = tracking("ON BCAST PREFIX a: PREFIX b:");
    node.ask("MSET b:1 x a:2 x a:1 x c:1 x");
    assertThat(cache.drain()).containsExactly(">[invalidate, [a:1, a:2]]", ">[invalidate, [b:1]]");
    assertThat(cache.ask("CLIENT TRACKING ON BCAST PREFIX a"))
        .contains("overlaps with an existing prefix 'a:'");
    assertThat(cache.ask("CLIENT TRACKINGINFO"))
        .isEqualTo("[flags, [on, bcast], redirect, 0, prefixes, [a:, b:]]");
    cache.ask("RESET");
    assertThat(node.ask("INFO")).contains("tracking_clients:0", "tracking_total_prefixes:0");
  }

  @Test
  void broadcastsGatherABatch() throws IOException {
    Engine engine = node.engine();
    TestClient cache = tracking("ON BCAST");
    Connection nowhere = new InnerConnection(new EmbeddedChannel()) {};
    Batch batch = new Batch(engine, () -> {});

    for (String requests : List.of("SET b 1\r\nSET a 1\r\nSET b 2\r\n", "SET c 1\r\n")) {
      Client writer = engine.call(() -> engine.clients().add(Client.Kind.NORMAL, nowhere));
      writer.requests().append(Slice.constant(requests));
      batch.add(writer);
    }
    batch.run();
    batch.release();

    assertThat(cache.drain()).containsExactly(">[invalidate, [a, b, c]]");
  }

  @Test
  void broadcastsUnderEveryPrefixOfAKey() throws IOException {
    List<String> prefixes = List.of("", "a", "aa", "aab", "ab", "abb", "b", "bab");
    List<String> keys = List.of("a", "aaa", "aac", "ab", "aba", "abc", "ba", "bb", "c");
    List<TestClient> caches = new ArrayList<>();
    for (String prefix : prefixes) {
      caches.add(tracking("ON BCAST" + (prefix.isEmpty() ? "" : " PREFIX " + prefix)));
    }

    node.ask("MSET " + String.join(" x ", keys) + " x");

    for (int i = 0; i < prefixes.size(); i++) {
      String prefix = prefixes.get(i);
      List<String> under = keys.stream().filter(key -> key.startsWith(prefix)).toList();
      assertThat(caches.get(i).drain())
          .isEqualTo(under.isEmpty() ? List.of() : List.of(">[invalidate, " + under + "]"));
    }
  }

  @Test
  void followersOfOnePrefixHearOnlyWhatTheirOwnUsersMayRead() throws IOException {
    node.ask("ACL SETUSER narrow on nopass +@all ~b");
    TestClient first = tracking("ON BCAST");
    TestClient narrow = tracking("ON BCAST");
    TestClient last = tracking("ON BCAST");
    narrow.ask("AUTH narrow any");

    node.ask("MSET a 1 b 1 c 1");

    assertThat(first.drain()).containsExactly(">[invalidate, [a, b, c]]").isEqualTo(last.drain());
    assertThat(narrow.drain()).containsExactly(">[invalidate, [b]]");
  }

  @Test
  void makesAnExceptionForOneCommandOrTransaction() throws IOException {
    TestClient in = tracking("ON OPTIN");
    List.of("GET a", "CLIENT CACHING YES", "MULTI", "GET b", "GET c", "EXEC", "GET d")
        .forEach(in::ask);
    TestClient out = tracking("ON OPTOUT");
    List.of("CLIENT CACHING NO", "GET a", "GET d").forEach(out::ask);
    node.ask("MSET a 1 b 1 c 1 d 1");
    assertThat(in.drain()).containsExactly(">[invalidate, [b]]", ">[invalidate, [c]]");
    assertThat(out.drain()).containsExactly(">[invalidate, [d]]");
  }

  @Test
  void redirectsToAResp2Subscriber() throws IOException {
    TestClient listener = new TestClient(node);
    String id = listener.ask("CLIENT ID");
    listener.ask("SUBSCRIBE __redis__:invalidate");
    TestClient cache = tracking("ON REDIRECT " + id);
    cache.ask("MGET a b");
    node.ask("SET a 1");
    assertThat(listener.next()).isEqualTo("[message, __redis__:invalidate, [a]]");
    node.ask("CLIENT KILL ID " + id);
    node.ask("SET b 1");
    assertThat(cache.next()).isEqualTo(">[tracking-redir-broken, " + id + "]");
    assertThat(cache.ask("CLIENT INFO")).contains("flags=tR", "redir=" + id);
  }

  @Test
  void invalidatesTheOldestKeysOfAFullTable() throws IOException {
    node.ask("CONFIG SET tracking-table-max-keys 2");
    TestClient cache = tracking("ON");
    assertThat(cache.ask("MGET a b c")).isEqualTo("[nil, nil, nil]");
    assertThat(cache.drain()).containsExactly(">[invalidate, [a]]");
    assertThat(node.ask("INFO")).contains("tracking_total_keys:2", "tracking_total_items:2");
  }

  @Test
  void followsAPrimaryFromItsFullSyncOn() throws IOException {
    try (TestNode primary = new TestNode()) {
      TestClient cache = tracking("ON");
      node.ask("REPLICAOF 127.0.0.1 " + primary.endpoint().port());
      assertThat(cache.next()).isEqualTo(">[invalidate, nil]");
      await().until(() -> node.ask("INFO replication").contains("master_link_status:up"));
      cache.ask("GET a");
      primary.ask("SET a 1");
      assertThat(cache.next()).isEqualTo(">[invalidate, [a]]");
    }
  }
}
