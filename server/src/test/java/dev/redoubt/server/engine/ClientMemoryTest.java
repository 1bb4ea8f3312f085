package dev.redoubt.server.engine;

import static dev.redoubt.server.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.BareEngine;
import dev.redoubt.server.TestClient;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ClientMemoryTest {
  @AutoClose private final TestNode node = new TestNode();

  private TestClient watching(String name, int keyBytes) throws IOException {
    TestClient client = new TestClient(node);
    client.ask("CLIENT SETNAME " + name);
    client.ask("WATCH " + "k".repeat(keyBytes));
    return client;
  }

  @Test
  void theLargestGoFirstAndOnlyAsManyAsNeeded() throws IOException {
    watching("small", 100_000);
    watching("largest", 900_000);
    watching("middling", 500_000);
    watching("spared", 2_000_000).ask("CLIENT NO-EVICT ON");

    node.ask("CONFIG SET maxmemory-clients 1mb");

    assertThat(node.ask("CLIENT LIST"))
        .contains("name=small", "name=middling", "name=spared")
        .doesNotContain("name=largest");
    assertThat(node.ask("INFO stats")).contains("evicted_clients:1\r");
  }

  @Test
  void aPercentageFollowsMaxmemory() throws IOException {
    node.ask("CONFIG SET maxmemory-clients 10%");
    watching("large", 900_000);
    assertThat(node.ask("CONFIG GET maxmemory-clients")).isEqualTo("[maxmemory-clients, 10%]");
    assertThat(node.ask("CLIENT LIST")).contains("name=large");

    node.ask("CONFIG SET maxmemory 5mb");

    assertThat(node.ask("CLIENT LIST")).doesNotContain("name=large");
  }

  @Test
  void theLowestLimitStillLetsItBeRaised() {
    assertThat(node.ask("CONFIG SET maxmemory-clients 1")).isEqualTo("OK");
    assertThat(node.ask("CONFIG SET maxmemory-clients 0")).isEqualTo("OK");
  }

  @Test
  void whatIsGivenUpIsNoLongerCounted() throws IOException {
    String name = "k".repeat(100_000);
    TestClient client = TestClient.resp3(node);
    List<List<String>> keptAndFreed =
        List.of(
            List.of("WATCH " + name, "UNWATCH"),
            List.of("SUBSCRIBE " + name, "UNSUBSCRIBE"),
            List.of("CLIENT TRACKING ON BCAST PREFIX " + name, "CLIENT TRACKING OFF"));
    for (List<String> requests : keptAndFreed) {
      client.ask(requests.getFirst());
      assertThat(clientBytes()).isGreaterThan(name.length());
      client.ask(requests.getLast());
      await().until(() -> clientBytes() < name.length());
    }

    client.send("BLPOP " + name + " 0");
    await().until(() -> clientBytes() > 2L * name.length());
    node.ask("RPUSH " + name + " job");
    client.next();
    await().until(() -> clientBytes() < name.length());
  }

  @Test
  void aBystanderOutlivesTheEvictionOfAClientThatWasTooLargeAlone() {
    try (BareEngine bare = new BareEngine()) {
      Engine engine = bare.engine();
      BareEngine.Caller bystander = bare.connect();
      bystander.ask("SETRANGE page 9999 x");
      engine.run(() -> engine.clientMemory().setSystemLimit(100_000));
      bare.connect();
      Client hog = newest(engine);

      hog.requests().append(Slice.constant("*1\r\n$900000\r\n" + "x".repeat(200_000)));
      hog.footprint().weighInput();

      assertThat(hog.isClosed()).isTrue();
      assertThat(bystander.ask("GET page")).startsWith("$10000");
      hog.requests().release();
    }
  }

  @Test
  void aWaitIsRefusedEvenAfterItsCommandHasWritten() {
    try (BareEngine bare = new BareEngine()) {
      BareEngine.Caller caller = bare.connect();
      caller.ask("XGROUP CREATE jobs workers $ MKSTREAM");
      Client client = newest(bare.engine());
      bare.engine().run(() -> client.footprint().add(Footprint.MAX_KEPT_HEAP_BYTES, 0));

      assertThat(caller.ask("XREADGROUP GROUP workers new BLOCK 0 STREAMS jobs >"))
          .startsWith("-ERR a client may watch, await and subscribe to at most");
      assertThat(caller.ask("XINFO CONSUMERS jobs workers")).contains("new");
    }
  }

  @Test
  void aClientThatIsEvictedInItsTransactionStaysSubscribedToNothing() throws IOException {
    node.ask("SETRANGE big 2000000 x");
    node.ask("CONFIG SET maxmemory-clients 1mb");
    TestClient client = new TestClient(node);
    List.of("MULTI", "GET big", "SUBSCRIBE news", "SET done 1").forEach(client::ask);

    client.send("EXEC");

    await().until(() -> node.ask("EXISTS done").equals("1"));
    assertThat(node.ask("PUBSUB NUMSUB news")).isEqualTo("[news, 0]");
  }

  private static Client newest(Engine engine) {
    return engine.call(() -> engine.clients().all().getLast());
  }

  @Test
  void spareBlocksFitWithinTheLimitAndGoWhenIdle() {
    ClientMemory memory = node.engine().clientMemory();
    node.ask("CONFIG SET maxmemory-clients 8mb");
    node.call("SET", "k", "x".repeat(4_200_000));
    assertThat(memory.spares.heldBytes()).isLessThanOrEqualTo(4L << 20);

    await()
        .until(
            () -> {
              node.call("SET", "k", "x".repeat(1_000_000));
              return memory.spares.heldBytes() > 0;
            });
    await().until(() -> memory.spares.heldBytes() == 0);
  }

  private long clientBytes() {
    return Long.parseLong(
        node.ask("INFO memory").replaceAll("(?s).*mem_clients_normal:(\\d+).*", "$1"));
  }
}
