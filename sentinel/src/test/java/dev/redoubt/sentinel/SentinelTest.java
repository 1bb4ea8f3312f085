package dev.redoubt.sentinel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The client port and the config file, of a sentinel whose node never answers. */
final class SentinelTest {
  @AutoClose TestSentinel sentinel;

  @BeforeEach
  void prepare(@TempDir Path folder) throws IOException {
    sentinel = new TestSentinel(folder);
  }

  @Test
  void answersInBothProtocolsOnceSignedIn() throws IOException {
    start("requirepass s3");
    try (RespClient client = sentinel.connect()) {
      assertThat(client.call("SENTINEL", "MASTERS").text()).startsWith("NOAUTH");
      assertThat(client.call("AUTH", "s3").text()).isEqualTo("OK");
      assertThat(client.call("ROLE").elements().getLast().texts()).containsExactly("g");
      assertThat(client.call("INFO").text())
          .contains("redis_mode:sentinel", "master0:name=g,status=sdown");
      assertThat(client.call("sentinel", "master", "g").texts())
          .containsSequence("flags", "s_down,master,disconnected")
          .containsSequence("quorum", "2");
      assertThat(client.call("SENTINEL", "MASTER", "x").text())
          .isEqualTo("ERR No such master with that name");
      assertThat(client.call("SENTINEL", "MASTER").text())
          .isEqualTo("ERR wrong number of arguments for 'sentinel|master' command");
      assertThat(client.call("SENTINEL", "a\r\nb").text())
          .isEqualTo("ERR unknown subcommand 'a  b'. Try SENTINEL HELP.");
      assertThat(client.call("SENTINEL", "FAILOVER", "g").text()).startsWith("NOQUORUM");

      assertThat(client.call("HELLO", "3").texts()).containsSequence("mode", "sentinel");
      assertThat(client.call("SENTINEL", "MASTERS").elements())
          .extracting(RespValue::type)
          .containsExactly('%');
      assertThat(client.call("PSUBSCRIBE", "*").type()).isEqualTo('>');
      assertThat(client.call("PING").text()).isEqualTo("PONG");
    }
  }

  @Test
  void aHeldRequestKeepsItsPlaceAndEndsWithNoAddress() throws IOException {
    start("");
    try (RespClient client = sentinel.connect()) {
      client.send("SENTINEL", "GET-MASTER-ADDR-BY-NAME", "g");
      client.send("SUBSCRIBE", "+switch-master");
      client.send("ROLE");
      client.send("PING");
      assertThat(client.receive().isNil()).isTrue();
      assertThat(client.receive().texts()).containsExactly("subscribe", "+switch-master", "1");
      assertThat(client.receive().text()).startsWith("ERR Can't execute 'role'");
      assertThat(client.receive().texts()).containsExactly("pong", "");
    }
  }

  @Test
  void clientsAreListedAndClosed() throws IOException {
    start("");
    try (RespClient listener = sentinel.connect()) {
      listener.call("CLIENT", "SETNAME", "ears");
      listener.call("CLIENT", "SETINFO", "LIB-NAME", "lib");
      listener.call("SUBSCRIBE", "+sdown");
      assertThat(sentinel.call("CLIENT LIST TYPE pubsub").text())
          .hasLineCount(1)
          .contains(" name=ears ", " flags=P ", " sub=1 ", " cmd=subscribe ", " lib-name=lib ");
      assertThat(sentinel.call("CLIENT KILL TYPE pubsub").number()).isOne();
      assertThatThrownBy(listener::receive).isInstanceOf(IOException.class);
    }
  }

  @Test
  void commandDescribesEveryCommandThatItCounts() throws IOException {
    start("");
    assertThat(sentinel.call("COMMAND").elements())
        .hasSize(Math.toIntExact(sentinel.call("COMMAND COUNT").number()))
        .extracting(command -> command.elements().getFirst().text())
        .contains("sentinel", "ping", "command");
    assertThat(sentinel.call("COMMAND LIST").texts()).contains("sentinel|monitor");
    assertThat(sentinel.call("SENTINEL").text())
        .isEqualTo("ERR wrong number of arguments for 'sentinel' command");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          sentinel monitor h 127.0.0.1 1       | expected 'sentinel monitor NAME HOST PORT QUORUM'
          sentinel monitor h 127.0.0.1 70000 1 | the port must be a number from 1 to 65535
          sentinel monitor h 127.0.0.1 1 0     | the quorum must be a number from 1
          sentinel monitor "a b" 127.0.0.1 1 1 | the name must be one word
          sentinel monitor g 127.0.0.1 1 1     | 'g' is monitored twice
          sentinel auth-pass h x               | there is no 'sentinel monitor NAME' line
          sentinel parallel-syncs h 1          | no 'sentinel monitor h' line; did you mean 'g'?
          sentinel auth-pas g x                | 'sentinel auth-pas'; did you mean 'auth-pass'?
          sentinel rename-command g INFO x     | nodes must keep INFO and AUTH under these names
          rename-command flushall ""           | rename-command: no such command
          sentinel down-after g 1              | unknown or unsupported option 'sentinel down-after'
          """)
  void aMistakeIsNamedWithItsLine(String line, String message) {
    assertThatThrownBy(() -> start(line))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("sentinel.conf:2: ")
        .hasMessageContaining(message);
  }

  @Test
  void itsOwnCommandsCanBeRenamed() throws IOException {
    sentinel.start("rename-command PING knock", "rename-command shutdown ''");

    assertThat(sentinel.call("KNOCK").text()).isEqualTo("PONG");
    assertThat(sentinel.call("PING").text()).startsWith("ERR unknown command");
    assertThat(sentinel.call("SHUTDOWN").text()).startsWith("ERR unknown command");
  }

  private void start(String line) throws IOException {
    sentinel.start("sentinel monitor g NODE 2", line);
  }
}
