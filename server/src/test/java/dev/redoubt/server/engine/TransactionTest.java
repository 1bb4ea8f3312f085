package dev.redoubt.server.engine;

import static dev.redoubt.server.Patience.await;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.BareEngine;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.util.HashSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransactionTest {
  @AutoClose private final TestNode node = new TestNode();

  @Test
  void aTransactionDoesNotReadDataThatHasBegunToLoad() {
    try (BareEngine bare = new BareEngine()) {
      BareEngine.Caller caller = bare.connect();
      caller.ask("MULTI");
      caller.ask("GET k");
      bare.engine().run(() -> bare.engine().availability().setLoading(true));
      assertThat(caller.ask("EXEC"))
          .startsWith("-EXECABORT Transaction discarded because of: LOADING");
    }
  }

  @Test
  void aReadThatCachesIsNotCutShortByTheOutputLimit() {
    try (BareEngine bare = new BareEngine("--client-output-buffer-limit", "normal 1kb 0 0")) {
      BareEngine.Caller caller = bare.connect();
      for (String request :
          new String[] {
            "PFADD seen a", "SETRANGE big 9999 x", "MULTI", "GETDEL big", "PFCOUNT seen", "EXEC"
          }) {
        caller.ask(request);
      }
      assertThat(bare.engine().stats().outputLimitDisconnections).isEqualTo(1);
      assertThat(bare.connect().ask("PFCOUNT seen")).isEqualTo(":1");
    }
  }

  @Test
  void anErrorAtQueueingAbortsAll() {
    assertThat(transact("SET k v", "GET")).startsWith("EXECABORT");
    assertThat(node.ask("EXISTS k")).isEqualTo("0");
  }

  @Test
  void anErrorAtRunTimeDoesNot() {
    assertThat(transact("SET k v", "INCR k", "BLPOP none 0", "APPEND k w"))
        .isEqualTo("[OK, ERR value is not an integer or out of range, nil, 2]");
  }

  @ParameterizedTest
  @CsvSource({
    "present, SET present v, nil",
    "present, DEL present, nil",
    "present, EXPIRE present 100, nil",
    "present, FLUSHALL, nil",
    "present, SWAPDB 0 1, nil",
    "missing, SADD missing m, nil",
    "present, SET present w NX, [PONG]",
    "present, SET other v, [PONG]",
    "present, SWAPDB 1 2, [PONG]",
    "missing, FLUSHALL, [PONG]"
  })
  void onlyAChangeToAWatchedKeyStopsATransaction(String key, String meanwhile, String outcome)
      throws IOException {
    node.ask("SET present v");
    node.ask("WATCH " + key);
    node.connect().call(meanwhile.split(" "));
    assertThat(transact("PING")).isEqualTo(outcome);
    assertThat(transact("PING")).isEqualTo("[PONG]");
  }

  @Test
  void aReplicaNeverShowsHalfATransaction() throws IOException {
    String primary = "127.0.0.1 " + node.endpoint().port();
    try (TestNode replica = new TestNode("--replicaof", primary)) {
      await().until(() -> replica.ask("INFO replication").contains("master_link_status:up"));
      // The padding spreads each transaction over several reads of the link.
      String padding = "SET padding " + "x".repeat(300_000);
      for (int i = 0; i < 100; i++) {
        transact("INCR a", padding, "INCR b");
        assertThat(new HashSet<>(replica.call("MGET", "a", "b").texts())).hasSize(1);
      }
      await().until(() -> replica.ask("MGET a b").equals("[100, 100]"));
    }
  }

  @Test
  void aTableThatHeldManyWatchedKeysIsNotKept() {
    try (BareEngine bare = new BareEngine()) {
      BareEngine.Caller caller = bare.connect();
      Client client = bare.engine().call(() -> bare.engine().clients().all().getLast());
      caller.ask("WATCH k\r\nUNWATCH");
      assertThat(client.attachment(Watches.Watcher.class)).isNotNull();

      String keys = IntStream.range(0, 1000).mapToObj(i -> " k" + i).collect(joining());
      caller.ask("WATCH" + keys + "\r\nUNWATCH");

      assertThat(client.attachment(Watches.Watcher.class)).isNull();
      assertThat(caller.ask("SET k0 v\r\nMULTI\r\nPING\r\nEXEC")).endsWith("+PONG");
      assertThat(caller.ask("WATCH k0\r\nSET k0 w\r\nMULTI\r\nPING\r\nEXEC")).endsWith("*-1");
    }
  }

  private String transact(String... commands) {
    node.ask("MULTI");
    for (String command : commands) {
      node.ask(command);
    }
    return node.ask("EXEC");
  }
}
