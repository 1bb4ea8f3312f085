package dev.redoubt.server.pubsub;

import static dev.redoubt.server.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.server.TestClient;
import dev.redoubt.server.TestNode;
import java.io.EOFException;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PubSubTest {
  private final TestNode node = new TestNode();

  @AfterEach
  void stop() throws IOException {
    node.close();
  }

  @Test
  void deliversByChannelPatternAndShardChannel() throws IOException {
    TestClient old = new TestClient(node);
    TestClient modern = TestClient.resp3(node);
    assertThat(old.ask("SUBSCRIBE news")).isEqualTo("[subscribe, news, 1]");
    assertThat(old.ask("PSUBSCRIBE n*")).isEqualTo("[psubscribe, n*, 2]");
    assertThat(old.ask("SSUBSCRIBE news")).isEqualTo("[ssubscribe, news, 1]");
    assertThat(modern.ask("SUBSCRIBE news")).isEqualTo(">[subscribe, news, 1]");

    assertThat(node.ask("PUBLISH news a")).isEqualTo("3");
    assertThat(node.ask("SPUBLISH news b")).isEqualTo("1");
    assertThat(node.ask("PUBLISH other c")).isEqualTo("0");
    assertThat(old.drain())
        .containsExactly("[message, news, a]", "[pmessage, n*, news, a]", "[smessage, news, b]");
    assertThat(modern.drain()).containsExactly(">[message, news, a]");
    assertThat(node.ask("PUBSUB NUMSUB news other")).isEqualTo("[news, 2, other, 0]");
    assertThat(node.ask("PUBSUB CHANNELS n*")).isEqualTo("[news]");
    assertThat(node.ask("CLIENT LIST TYPE PUBSUB")).contains("flags=P db=0 sub=1 psub=1 ssub=1");

    assertThat(node.ask("CLIENT KILL TYPE PUBSUB")).isEqualTo("2");
    assertThat(node.ask("INFO"))
        .contains("pubsub_clients:0", "pubsub_channels:0", "pubsub_patterns:0");
  }

  @Test
  void holdsOnlyResp2SubscribersToAFewCommands() throws IOException {
    TestClient old = new TestClient(node);
    old.ask("SUBSCRIBE a");
    assertThat(old.ask("GET k")).startsWith("ERR Can't execute 'get': only");
    assertThat(old.ask("PING")).isEqualTo("[pong, ]");
    assertThat(old.ask("UNSUBSCRIBE")).isEqualTo("[unsubscribe, a, 0]");
    assertThat(old.ask("UNSUBSCRIBE")).isEqualTo("[unsubscribe, nil, 0]");
    assertThat(old.ask("GET k")).isEqualTo("nil");

    TestClient modern = TestClient.resp3(node);
    modern.ask("SUBSCRIBE a");
    modern.ask("MULTI");
    modern.ask("PUBLISH a own");
    modern.ask("GET k");
    assertThat(modern.ask("EXEC")).isEqualTo("[1, nil]");
    assertThat(modern.next()).isEqualTo(">[message, a, own]");
    assertThat(modern.ask("RESET")).isEqualTo("RESET");
    assertThat(node.ask("PUBLISH a late")).isEqualTo("0");
  }

  @Test
  void dropsASubscriberThatFallsBehind() throws IOException {
    node.call("CONFIG", "SET", "client-output-buffer-limit", "pubsub 10kb 0 0");
    new TestClient(node).ask("SUBSCRIBE a");
    node.ask("MULTI");
    for (int i = 0; i < 20; i++) {
      node.ask("PUBLISH a " + "x".repeat(1000));
    }
    node.ask("EXEC");
    await().until(() -> node.ask("INFO").contains("client_output_buffer_limit_disconnections:1"));
    assertThat(node.ask("PUBSUB NUMSUB a")).isEqualTo("[a, 0]");
  }

  @Test
  void keepsAnIdleSubscriber() throws IOException {
    TestClient subscriber = new TestClient(node);
    subscriber.ask("SUBSCRIBE a");
    TestClient publisher = TestClient.resp3(node);
    publisher.ask("SUBSCRIBE b");
    TestClient idle = new TestClient(node);

    idle.ask("CONFIG SET timeout 1");

    assertThatThrownBy(idle::next).hasCauseInstanceOf(EOFException.class);
    assertThat(publisher.ask("PUBLISH a still")).isEqualTo("1");
  }

  @Test
  void deliversThroughAReplica() throws IOException {
    try (TestNode replica = new TestNode("--replicaof", "127.0.0.1", "" + node.endpoint().port())) {
      await().until(() -> replica.ask("INFO replication").contains("master_link_status:up"));
      TestClient subscriber = new TestClient(replica);
      subscriber.ask("SUBSCRIBE a");
      assertThat(replica.ask("PUBLISH a local")).isEqualTo("1");
      assertThat(node.ask("PUBLISH a far")).isEqualTo("0");
      assertThat(subscriber.next()).isEqualTo("[message, a, local]");
      assertThat(subscriber.next()).isEqualTo("[message, a, far]");
    }
  }
}
