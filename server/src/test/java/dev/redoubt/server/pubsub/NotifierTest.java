package dev.redoubt.server.pubsub;

import static dev.redoubt.server.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.TestClient;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NotifierTest {
  private final TestNode node = new TestNode("--notify-keyspace-events", "AEmnoc");
  private TestClient listener;

  @BeforeEach
  void listen() throws IOException {
    listener = new TestClient(node);
    listener.ask("PSUBSCRIBE *");
  }

  @AfterEach
  void stop() throws IOException {
    node.close();
  }

  private String eventsOf(String command) {
    node.ask(command);
    return String.join("", listener.drain())
        .replace("pmessage, *, ", "")
        .replace("__keyevent@0__:", "");
  }

  @Test
  void derivesTheGenericEventsFromTheEntry() {
    assertThat(eventsOf("SADD s 1 2 3")).isEqualTo("[new, s][sadd, s]");
    assertThat(eventsOf("SPOP s")).isEqualTo("[spop, s]");
    assertThat(eventsOf("SPOP s 5")).isEqualTo("[spop, s][del, s]");
    assertThat(eventsOf("SPOP s")).isEmpty();
    assertThat(eventsOf("GET s")).isEqualTo("[keymiss, s]");
    assertThat(eventsOf("HDECRBY h f 1")).isEqualTo("[new, h][hincrby, h]");
    assertThat(eventsOf("SET h v EX 100"))
        .isEqualTo("[overwritten, h][type_changed, h][set, h][expire, h]");
    assertThat(eventsOf("SET h w KEEPTTL")).isEqualTo("[overwritten, h][set, h]");
    assertThat(eventsOf("RENAME h g")).isEqualTo("[new, g][rename_from, h][rename_to, g]");
  }

  @Test
  void tellsOfExpiryUnasked() {
    node.ask("CONFIG SET notify-keyspace-events Kx");
    node.ask("SET k v PX 1");
    assertThat(listener.next()).isEqualTo("[pmessage, *, __keyspace@0__:k, expired]");
  }

  @Test
  void tellsOfAWaitersPopAfterThePush() throws IOException {
    new TestClient(node).send("BLPOP q 0");
    await().until(() -> node.ask("INFO clients").contains("blocked_clients:1"));
    assertThat(eventsOf("RPUSH q job")).isEqualTo("[new, q][rpush, q][lpop, q][del, q]");
  }

  @Test
  void showsTheSettingSoThatItCanBeSetAgain() {
    assertThat(node.ask("CONFIG GET notify-keyspace-events")).endsWith(" AnocEm]");
    assertThat(node.ask("CONFIG SET notify-keyspace-events Q")).contains("Invalid event class");
    assertThat(node.ask("CONFIG SET notify-keyspace-events ")).isEqualTo("OK");
    assertThat(eventsOf("SET k v")).isEmpty();
  }
}
