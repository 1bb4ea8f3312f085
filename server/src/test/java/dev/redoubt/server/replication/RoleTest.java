package dev.redoubt.server.replication;

import static dev.redoubt.server.Patience.eventually;
import static dev.redoubt.server.replication.Nodes.assertConverges;
import static dev.redoubt.server.replication.Nodes.awaitInfo;
import static dev.redoubt.server.replication.Nodes.follow;
import static dev.redoubt.server.replication.Nodes.info;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import dev.redoubt.server.TestNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What clients see of primaries and replicas. */
class RoleTest {
  @RegisterExtension final Nodes nodes = new Nodes();
  private final TestNode primary = nodes.start();

  @Test
  void roleAndInfoDescribeBothEnds() {
    assertThat(primary.ask("ROLE")).isEqualTo("[master, 0, []]");
    TestNode replica = nodes.replicaOf(primary.endpoint());
    primary.ask("SET a b");
    assertThat(primary.ask("WAIT 1 0")).isEqualTo("1");
    String offset = info(primary, "master_repl_offset");
    int port = replica.endpoint().port();
    int primaryPort = primary.endpoint().port();

    eventually(
        () -> {
          assertThat(primary.ask("ROLE"))
              .isEqualTo("[master, %s, [[127.0.0.1, %d, %s]]]", offset, port, offset);
          assertThat(replica.ask("ROLE"))
              .isEqualTo("[slave, 127.0.0.1, %d, connected, %s]", primaryPort, offset);
        });
    assertThat(info(primary, "slave0"))
        .startsWith("ip=127.0.0.1,port=" + port + ",state=online,offset=" + offset + ",lag=");
    assertThat(replica.ask("CLIENT LIST TYPE master")).contains("addr=127.0.0.1:" + primaryPort);
    assertThat(replica.ask("CONFIG GET replicaof"))
        .isEqualTo("[replicaof, 127.0.0.1 %d]", primaryPort);
    assertThat(replica.ask("SLAVEOF 127.0.0.1 " + primaryPort))
        .isEqualTo("OK Already connected to specified master");
  }

  @Test
  void aReplicaRefusesWritesUnlessToldOtherwise() {
    TestNode replica = nodes.replicaOf(primary.endpoint());
    assertThat(replica.ask("SET a b")).startsWith("READONLY");
    assertThat(replica.ask("WAIT 1 0")).startsWith("ERR WAIT cannot be used with replica");

    replica.ask("CONFIG SET replica-read-only no");
    assertThat(replica.ask("SET a b")).isEqualTo("OK");
    assertThat(info(replica, "slave_repl_offset")).isEqualTo("0");
  }

  @Test
  void aWaitThatIsUnblockedGivesItsCount() throws IOException {
    RespClient waiter = primary.connect();
    long id = waiter.call("CLIENT", "ID").number();
    waiter.send("WAIT", "1", "0");
    waiter.flush();

    eventually(() -> assertThat(primary.ask("CLIENT UNBLOCK " + id)).isEqualTo("1"));
    assertThat(waiter.receive().number()).isZero();
  }

  @Test
  void waitCountsTheReplicasThatHaveTheClientsWrites() throws IOException {
    Cable cable = nodes.cableTo(primary);
    nodes.replicaOf(primary.endpoint());
    nodes.replicaOf(cable.endpoint());
    assertThat(primary.ask("WAIT 2 0")).isEqualTo("2");
    cable.allow(0);
    RespClient writer = primary.connect();
    writer.call("SET", "a", "b");

    assertThat(writer.call("WAIT", "1", "0").number()).isEqualTo(1);
    assertThat(writer.call("WAIT", "2", "50").number()).isEqualTo(1);
    assertThat(primary.ask("WAIT 2 0")).as("for a client that wrote nothing").isEqualTo("2");
    writer.send("WAIT", "2", "0");
    writer.send("GET", "a");
    writer.flush();
    awaitInfo(primary, "blocked_clients", "1");
    cable.mend();
    assertThat(writer.receive().number()).isEqualTo(2);
    assertThat(writer.receive().text()).isEqualTo("b");
  }

  @Test
  void aDemotionEndsAWait() throws IOException {
    RespClient waiter = primary.connect();
    waiter.send("WAIT", "1", "0");
    waiter.flush();
    awaitInfo(primary, "blocked_clients", "1");
    follow(primary, nodes.start().endpoint());

    assertThat(waiter.receive().text()).startsWith("UNBLOCKED");
  }

  @Test
  void aPromotedReplicaHasAllThatItAcknowledged() throws IOException {
    TestNode replica = nodes.replicaOf(primary.endpoint());
    RespClient client = replica.connect();
    RespClient writer = primary.connect();
    int writes = 50_000;
    for (int i = 0; i < writes; i++) {
      writer.send("INCR", "count");
    }
    writer.send("WAIT", "1", "0");
    for (int i = 0; i <= writes; i++) {
      writer.receive();
    }
    client.send("REPLICAOF", "NO", "ONE");
    client.send("GET", "count");

    assertThat(client.receive().text()).isEqualTo("OK");
    assertThat(client.receive().number()).isEqualTo(writes);
  }

  @Test
  void aReplicaNeedsThePrimarysPassword() {
    primary.ask("SET a b");
    primary.call("CONFIG", "SET", "requirepass", "pass wörd");
    TestNode replica = nodes.start("--masterauth", "wrong", "--requirepass", "own");
    replica.ask("AUTH own");
    follow(replica, primary.endpoint());
    eventually(
        () -> assertThat(info(replica, "master_current_sync_attempts")).matches("[3-9]|..+"));
    assertThat(info(primary, "sync_full")).isEqualTo("0");

    replica.call("CONFIG", "SET", "masterauth", "pass wörd");
    primary.ask("SET c d");
    assertConverges(replica, primary);
  }

  @Test
  void onlyThePrimaryDeletesAnExpiredKey() throws IOException {
    TestNode replica = nodes.replicaOf(primary.endpoint());
    // Sent together, so that the pause stops expiry before the key's time can come.
    RespClient writer = primary.connect();
    writer.send("SET", "k", "v", "PX", "1");
    writer.call("CLIENT", "PAUSE", "3600000", "WRITE");

    eventually(() -> assertThat(replica.ask("DBSIZE")).isEqualTo("1"));
    eventually(() -> assertThat(replica.ask("GET k")).isEqualTo("nil"));
    assertThat(replica.ask("DBSIZE")).isEqualTo("1");
    primary.ask("CLIENT UNPAUSE");
    eventually(() -> assertThat(replica.ask("DBSIZE")).isEqualTo("0"));
  }

  @Test
  void plainSyncGetsACountedSnapshotAndThenWritesAndPings() throws IOException {
    primary.ask("SET early 1");
    try (Socket socket = new Socket(primary.endpoint().host(), primary.endpoint().port())) {
      socket.setSoTimeout(60_000);
      socket.getOutputStream().write("SYNC\r\n".getBytes(ISO_8859_1));
      var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
      String header = in.readLine();
      while (header.isEmpty()) {
        header = in.readLine();
      }
      assertThat(read(in, Integer.parseInt(header.substring(1))))
          .startsWith("REDIS0011")
          .contains("early");

      primary.ask("SET late 2");
      primary.ask("CONFIG SET repl-ping-replica-period 1");
      String stream = encoded("SELECT", "0") + encoded("SET", "late", "2") + encoded("PING");
      assertThat(read(in, stream.length())).isEqualTo(stream);
    }
  }

  @Test
  void aReplicaWithoutALinkFeedsNobody() throws IOException {
    Cable cable = nodes.cableTo(primary);
    cable.cut();
    TestNode replica = nodes.start();
    follow(replica, cable.endpoint());

    assertThat(replica.ask("PSYNC ? -1")).startsWith("NOMASTERLINK");
  }

  @ParameterizedTest
  @CsvSource({
    "WAIT a 1, ERR value is not an integer or out of range",
    "WAIT 1 1.5, ERR timeout is not an integer or out of range",
    "WAIT 1 -1, ERR timeout is negative",
    "WAIT 1 9223372036854775807, ERR timeout is out of range",
    "REPLICAOF localhost 70000, ERR Invalid master port",
    "REPLICAOF a=b 1, ERR Invalid host name",
    "REPLCONF capa, ERR syntax error",
    "REPLCONF a b, ERR Unrecognized REPLCONF option: a",
    "PSYNC ? x, ERR value is not an integer or out of range"
  })
  void refusesBadArguments(String command, String error) {
    RespValue reply = primary.call(command.split(" ", -1));
    assertThat(reply.text()).isEqualTo(error);
    assertThat(primary.ask("ROLE")).isEqualTo("[master, 0, []]");
  }

  private static String read(BufferedReader in, int count) throws IOException {
    StringBuilder text = new StringBuilder();
    while (text.length() < count) {
      text.append((char) in.read());
    }
    return text.toString();
  }

  private static String encoded(String... words) {
    return List.of(words).stream()
        .map(word -> "$" + word.length() + "\r\n" + word + "\r\n")
        .reduce("*" + words.length + "\r\n", String::concat);
  }
}
