package dev.redoubt.server.net;

import static dev.redoubt.server.Patience.await;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.server.TestNode;
import dev.redoubt.server.engine.Engine;
import io.netty.channel.Channel;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"yes", "no"})
class ClientPortTest {
  @AutoClose private final TestNode node;
  private final String ioUring;

  ClientPortTest(String ioUring) {
    this.ioUring = ioUring;
    node =
        new TestNode(
            "--io-uring",
            ioUring,
            "--io-threads",
            "2",
            "--client-output-buffer-limit",
            "normal 20mb 0 0",
            "--client-query-buffer-limit",
            "8mb");
  }

  @Test
  void inlineAndArrayRequestsMixInOnePipeline() throws IOException {
    assertThat(exchange("set k \"a b\"\r\n\r\n*2\r\n$3\r\nGeT\r\n$1\r\nk\r\n*0\r\nstrlen k\n"))
        .isEqualTo("+OK\r\n$3\r\na b\r\n:3\r\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "*x~; invalid multibulk length",
        "*3000000000~; invalid multibulk length",
        "*1~$-1~; invalid bulk length",
        "*1~$600000000~; invalid bulk length",
        "*1~$03~; invalid bulk length",
        "*1~+x~; expected '$', got '+'",
        "get \"k~; unbalanced quotes in request"
      })
  void aMalformedRequestClosesOnlyItsConnection(String request, String cause) throws IOException {
    node.ask("SET n 0");
    assertThat(exchange(("INCR n~" + request + "INCR n~").replace("~", "\r\n")))
        .isEqualTo(":1\r\n-ERR Protocol error: " + cause + "\r\n");
    assertThat(node.ask("GET n")).isEqualTo("1");
  }

  @Test
  void aClientThatStopsSendingWhileItsRequestsAwaitTheNextRoundGetsEveryReply() throws Exception {
    try (TestNode oneLoop = new TestNode("--io-uring", ioUring, "--io-threads", "1");
        Socket waiter = new Socket(oneLoop.endpoint().host(), oneLoop.endpoint().port())) {
      RespClient pusher = oneLoop.connect();
      pusher.call("SETRANGE", "large", "1000000", "x");
      waiter.getOutputStream().write("BLPOP q 0\r\nINCR n\r\nINCR n\r\n".getBytes(ISO_8859_1));
      await().until(() -> oneLoop.ask("INFO clients").contains("blocked_clients:1"));
      Engine engine = oneLoop.engine();
      Channel any = engine.call(() -> engine.clients().all().getLast().connection().channel());

      // Sent from the loop, so that it finds all in one round, which the large reply then fills.
      any.eventLoop()
          .submit(
              () -> {
                pusher.send("RPUSH", "q", "job");
                pusher.send("GET", "large");
                pusher.flush();
                waiter.shutdownOutput();
                return null;
              })
          .get();

      assertThat(waiter.getInputStream()).hasContent("*2\r\n$1\r\nq\r\n$3\r\njob\r\n:1\r\n:2\r\n");
    }
  }

  @Test
  void aRequestWithMoreWordsThanTheHeapHasRoomForIsRefusedAtOnce() throws IOException {
    assertThat(exchange("*" + Runtime.getRuntime().maxMemory() / 256 + "\r\n"))
        .startsWith("-ERR Protocol error: request has more than ");
  }

  @Test
  void anErrorCannotBeMadeToPoseAsTwoReplies() {
    assertThat(node.call("no\r\n+OK", "x").text())
        .isEqualTo("ERR unknown command 'no  +OK', with args beginning with: 'x' ");
  }

  @Test
  void aLargeBinaryValueComesBackWhole() throws IOException {
    byte[] key = {0, '\r', '\n', -1};
    byte[] value = new byte[5_000_000];
    new Random(1).nextBytes(value);
    RespClient client = node.connect();
    client.send(List.of("SET".getBytes(ISO_8859_1), key, value));
    client.send(List.of("GET".getBytes(ISO_8859_1), key));
    assertThat(client.receive().text()).isEqualTo("OK");
    assertThat(client.receive().bytes()).isEqualTo(value);
  }

  @Test
  void aLargeValueIsNeverTornByWritesFromAnotherLoop() throws IOException {
    int bytes = 6_000_000;
    node.call("SET", "k", "a".repeat(bytes));
    RespClient reader = node.connect();
    for (char letter = 'a'; letter < 'e'; letter++) {
      long sent = engine().call(() -> engine().stats().outputBytes);
      reader.send("GET", "k");
      reader.flush();
      await().until(() -> engine().call(() -> engine().stats().outputBytes) > sent);
      node.call("SET", "k", Character.toString(letter + 1).repeat(bytes));
      assertThat(reader.receive().text()).isEqualTo(Character.toString(letter).repeat(bytes));
    }
  }

  @Test
  void aValueThatWasBeingSentIsFreedWhenItsReaderLeaves() throws IOException {
    int bytes = 15_000_000;
    node.ask("SETRANGE k " + bytes + " x");
    try (Socket reader = new Socket(node.endpoint().host(), node.endpoint().port())) {
      reader.getOutputStream().write("GET k\r\n".getBytes(ISO_8859_1));
      assertThat(reader.getInputStream().read()).isEqualTo('$');
      node.ask("DEL k");
      assertThat(engine().call(engine().allocator()::usedBytes)).isGreaterThan(bytes);
      await().until(() -> engine().call(engine().clientMemory()::totalBytes) > bytes);
    }
    await().until(() -> engine().call(engine().allocator()::usedBytes) < bytes);
  }

  private Engine engine() {
    return node.engine();
  }

  @Test
  void clientsOnSeveralLoopsMaySendWholePipelinesBeforeReading() {
    int each = 100_000;
    IntStream.range(0, 4)
        .parallel()
        .forEach(
            _ -> {
              try (RespClient client = RespClient.connect(node.endpoint(), Duration.ZERO)) {
                for (int i = 0; i < each; i++) {
                  client.send("INCR", "n");
                }
                long last = 0;
                for (int i = 0; i < each; i++) {
                  long next = client.receive().number();
                  assertThat(next).isGreaterThan(last);
                  last = next;
                }
              } catch (IOException e) {
                throw new AssertionError(e);
              }
            });
    assertThat(node.ask("GET n")).isEqualTo("400000");
  }

  @Test
  void aClientThatDoesNotReadIsDropped() throws IOException {
    node.ask("SETRANGE big 1000000 x");
    RespClient slow = node.connect();
    assertThatIOException()
        .isThrownBy(
            () -> {
              for (int i = 0; i < 100_000; i++) {
                slow.send("GET", "big");
              }
              for (int i = 0; i < 100_000; i++) {
                slow.receive();
              }
            });
    assertThat(node.ask("STRLEN big")).isEqualTo("1000001");
  }

  @Test
  void inputThatPilesUpBehindABlockedCommandIsBounded() throws IOException {
    RespClient greedy = node.connect();
    greedy.send("BLPOP", "never", "0");
    assertThatIOException().isThrownBy(() -> greedy.call("SET", "k", "x".repeat(20_000_000)));
    assertThat(node.ask("EXISTS k")).isEqualTo("0");
  }

  @Test
  void clientsBeyondTheLimitAreToldSo() throws IOException {
    try (TestNode small = new TestNode("--maxclients", "1")) {
      small.ask("DBSIZE");
      assertThat(small.connect().receive().text()).isEqualTo("ERR max number of clients reached");
    }
  }

  @Test
  void aConnectionCanBecomeAReplicationLinkAndBeKilled() throws IOException {
    node.ask("SET before 1");
    try (TestNode replica = new TestNode("--replicaof", "127.0.0.1 " + node.endpoint().port())) {
      await().until(() -> replica.ask("GET before").equals("1"));
      assertThat(node.ask("CLIENT KILL TYPE replica")).isEqualTo("1");
      await().until(() -> node.ask("INFO stats").contains("sync_partial_ok:1"));
      node.ask("SET after 2");
      await().until(() -> replica.ask("GET after").equals("2"));
    }
  }

  @Test
  void stoppingClosesConnectionsAndLetsAReplicaCatchUp() throws IOException {
    try (TestNode replica = new TestNode("--replicaof", "127.0.0.1 " + node.endpoint().port())) {
      await().until(() -> node.ask("INFO replication").contains("state=online"));
      RespClient client = node.connect();
      for (int i = 0; i < 10; i++) {
        client.call("SET", "k" + i, "x".repeat(5_000_000));
      }
      node.service().close();

      assertThatExceptionOfType(EOFException.class).isThrownBy(client::receive);
      await().until(() -> replica.ask("DBSIZE").equals("10"));
    }
  }

  @Test
  void aPortThatIsTakenIsNamed() {
    String port = String.valueOf(node.endpoint().port());
    assertThatThrownBy(() -> new TestNode("--port", port))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("port " + port);
  }

  /** Sends the bytes, stops sending, and reads until the node closes. */
  private String exchange(String request) throws IOException {
    try (Socket socket = new Socket(node.endpoint().host(), node.endpoint().port())) {
      socket.getOutputStream().write(request.getBytes(ISO_8859_1));
      socket.shutdownOutput();
      return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }
  }
}
