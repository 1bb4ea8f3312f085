package dev.redoubt.server.command.admin;

import static dev.redoubt.server.TestNode.show;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionCommandsTest {
  @AutoClose private final TestNode node = new TestNode();

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          PING;             PONG
          PING hi;          hi
          PING a b;         ERR wrong number of arguments for 'ping' command
          SELECT 16;        ERR DB index is out of range
          HELLO;            [server, redis, version, 8.8.0, proto, 2, id, 1, mode, standalone, role, master, modules, []]
          HELLO x;          ERR Protocol version is not an integer or out of range
          HELLO 4;          NOPROTO unsupported protocol version
          HELLO 2 auth a;   ERR Syntax error in HELLO option 'auth'
          AUTH default any; OK
          AUTH other any;   WRONGPASS invalid username-password pair or user is disabled.
          AUTH a b c;       ERR syntax error
          CLUSTER INFO;     ERR This instance has cluster support disabled
          MODULE LIST;      []
          MODULE LOAD x;    ERR Redoubt does not support modules
          json.set k $ 1;   ERR unknown command 'json.set': Redoubt does not support JSON
          VADD k;           ERR unknown command 'VADD': Redoubt does not support vector sets
          ARGETRANGE k;     ERR unknown command 'ARGETRANGE': Redoubt does not support arrays
          SHUTDOWN ABORT;   ERR No shutdown in progress.
          SHUTDOWN later;   ERR syntax error
          """)
  void answers(String request, String reply) {
    assertThat(node.ask(request)).isEqualTo(reply);
  }

  @Test
  void helloChangesTheProtocolFromItsOwnReplyOn() throws IOException {
    RespClient client = node.connect();
    client.send("GET", "missing");
    client.send("HELLO", "3");
    client.send("GET", "missing");

    assertThat(client.receive().type()).isEqualTo('$');
    assertThat(client.receive().type()).isEqualTo('%');
    assertThat(client.receive().type()).isEqualTo('_');
    assertThat(client.call("GET", "missing").type()).isEqualTo('_');
  }

  @Test
  void aPasswordBindsNewConnectionsOnly() throws IOException {
    node.ask("CONFIG SET requirepass secret");
    RespClient client = node.connect();

    assertThat(node.ask("PING")).isEqualTo("PONG");
    assertThat(client.call("PING").text()).startsWith("NOAUTH");
    assertThat(client.call("HELLO", "3").text()).startsWith("NOAUTH HELLO");
    assertThat(client.call("AUTH", "guess").text()).startsWith("WRONGPASS");
    assertThat(client.call("GET", "k").text()).startsWith("NOAUTH");
    assertThat(client.call("AUTH", "secret").text()).isEqualTo("OK");
    assertThat(client.call("PING").text()).isEqualTo("PONG");
    assertThat(client.call("RESET").text()).isEqualTo("RESET");
    assertThat(client.call("PING").text()).startsWith("NOAUTH");
    assertThat(show(client.call("HELLO", "3", "AUTH", "default", "secret"))).contains("proto, 3");
  }

  @Test
  void aRefusedHelloChangesNothing() {
    assertThat(node.ask("HELLO 3 SETNAME app AUTH other x")).startsWith("WRONGPASS");
    assertThat(node.ask("CLIENT INFO")).contains(" name= ", " resp=2 ");
  }

  @Test
  void resetUndoesWhatTheConnectionChose() {
    List.of("HELLO 3 SETNAME app", "SELECT 2", "CLIENT NO-TOUCH on", "CLIENT NO-EVICT on")
        .forEach(node::ask);
    assertThat(node.ask("CLIENT INFO")).contains(" name=app ", " flags=eT db=2 ", " resp=3 ");

    node.ask("RESET");

    assertThat(node.ask("CLIENT INFO")).contains(" name= ", " flags=N db=0 ", " resp=2 ");
  }

  @Test
  void nothingRunsAfterQuit() throws IOException {
    RespClient client = node.connect();
    client.send("QUIT");
    client.send("SET", "k", "v");

    assertThat(client.receive().text()).isEqualTo("OK");
    assertThatThrownBy(client::receive).isInstanceOf(IOException.class);
    assertThat(node.ask("EXISTS k")).isEqualTo("0");
  }

  @Test
  void timeIsTheClock() {
    long before = System.currentTimeMillis();
    List<RespValue> time = node.call("TIME").elements();

    assertThat(time.getFirst().number() * 1000 + time.getLast().number() / 1000)
        .isBetween(before, System.currentTimeMillis());
  }

  @Test
  @Timeout(60)
  void shutdownEndsTheServiceAndRunsNothingMore() throws Exception {
    RespClient client = node.connect();
    client.send("PING");
    client.send("SHUTDOWN", "NOSAVE");
    client.send("PING");
    assertThat(client.receive().text()).isEqualTo("PONG");

    node.service().awaitShutdown();
    node.service().close();

    assertThatThrownBy(client::receive).isInstanceOf(IOException.class);
  }
}
