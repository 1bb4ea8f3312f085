package dev.redoubt.server.command.admin;

import static dev.redoubt.server.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import dev.redoubt.server.TestClient;
import dev.redoubt.server.TestNode;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientCommandsTest {
  @AutoClose private final TestNode node = new TestNode("--io-threads", "2");

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          GETNAME;             nil
          MAINT_NOTIFICATIONS; ERR unknown subcommand 'MAINT_NOTIFICATIONS'. Try CLIENT HELP.
          SETINFO colour red;  ERR Unrecognized option 'colour'
          LIST TYPE x;         ERR Unknown client type 'x'
          LIST ID x;           ERR Invalid client ID
          LIST ID;             ERR syntax error
          KILL 127.0.0.1:1;    ERR No such client
          KILL ID 0;           ERR client-id should be greater than 0
          KILL ID 1 ADDR;      ERR syntax error
          KILL USER x;         ERR No such user 'x'
          KILL MAXAGE 0;       ERR maxage should be greater than 0
          KILL MAXAGE 999 SKIPME no; 0
          KILL TYPE normal;    0
          PAUSE -1;            ERR timeout is negative
          PAUSE 1 reads;       ERR CLIENT PAUSE mode must be WRITE or ALL
          REPLY maybe;         ERR syntax error
          """)
  void answers(String request, String reply) {
    assertThat(node.ask("CLIENT " + request)).isEqualTo(reply);
  }

  @Test
  void theListHasALineForEachConnection() throws IOException {
    node.ask("PING");
    RespClient other = node.connect();
    other.call("CLIENT", "SETNAME", "worker");
    other.call("CLIENT", "SETINFO", "lib-name", "jedis");
    assertThat(other.call("CLIENT", "SETNAME", "a\nid=9").isError()).isTrue();
    assertThat(other.call("CLIENT", "SETINFO", "lib-ver", "1 2").isError()).isTrue();
    other.call("GET", "k");

    assertThat(node.ask("CLIENT LIST")).hasLineCount(2);
    assertThat(node.ask("CLIENT LIST ID 2 7"))
        .hasLineCount(1)
        .startsWith("id=2 addr=127.0.0.1:")
        .contains(" laddr=" + node.endpoint() + " ", " name=worker ", " cmd=get ")
        .endsWith(" lib-name=jedis lib-ver=\n");
  }

  @Test
  void theListFollowsTheOrderOfTheIds() throws IOException {
    node.ask("PING");
    TestClient other = TestClient.resp3(node);

    assertThat(other.ask("CLIENT LIST ID 2 1 7 2").lines())
        .map(line -> line.substring(line.indexOf("id="), line.indexOf(' ')))
        .containsExactly("id=2", "id=1", "id=2");
    assertThat(node.ask("CLIENT LIST ID 7")).isEmpty();
  }

  @Test
  void killClosesWhatMatchesEveryFilter() throws IOException {
    RespClient doomed = node.connect();
    RespClient spared = node.connect();
    String id = doomed.call("CLIENT", "ID").text();
    spared.call("PING");

    assertThat(node.ask("CLIENT KILL ID " + id + " TYPE master")).isEqualTo("0");
    assertThat(node.ask("CLIENT KILL ID " + id + " TYPE normal")).isEqualTo("1");

    assertThatThrownBy(doomed::receive).isInstanceOf(EOFException.class);
    assertThat(spared.call("CLIENT", "KILL", "SKIPME", "no").number()).isEqualTo(2);
    assertThatThrownBy(spared::receive).isInstanceOf(EOFException.class);
  }

  @Test
  void repliesCanBeLeftOut() throws IOException {
    RespClient client = node.connect();
    for (String request :
        List.of(
            "CLIENT REPLY SKIP",
            "INCR n",
            "INCR n",
            "CLIENT REPLY OFF",
            "INCR n",
            "NOPE",
            "CLIENT REPLY SKIP",
            "INCR n",
            "INCR n",
            "CLIENT REPLY ON",
            "INCR n")) {
      client.send(request.split(" ", -1));
    }

    assertThat(List.of(client.receive(), client.receive(), client.receive()))
        .map(RespValue::text)
        .containsExactly("2", "OK", "6");
  }

  @Test
  void aWritePauseHoldsWritesUntilItIsEnded() throws IOException {
    node.ask("CLIENT PAUSE 600000 WRITE");
    node.ask("CLIENT PAUSE 0 WRITE");
    RespClient writer = blockedWriter();
    assertThat(node.ask("GET k")).isEqualTo("nil");

    node.ask("CLIENT UNPAUSE");

    assertThat(writer.receive().text()).isEqualTo("OK");
  }

  @Test
  void aPauseEndsByItself() {
    long before = System.currentTimeMillis();
    node.ask("CLIENT PAUSE 100");

    assertThat(node.ask("PING")).isEqualTo("PONG");
    assertThat(System.currentTimeMillis()).isGreaterThanOrEqualTo(before + 100);
  }

  @Test
  void timeoutClosesIdleClientsButNotWaitingOnes() throws IOException {
    node.ask("CLIENT PAUSE 600000 WRITE");
    RespClient waiting = blockedWriter();
    // Only a subscriber is sure to outlast the timeout.
    TestClient operator = TestClient.resp3(node);
    operator.ask("SUBSCRIBE a");
    RespClient idle = node.connect();

    idle.call("CONFIG", "SET", "timeout", "1");

    assertThatThrownBy(idle::receive).isInstanceOf(EOFException.class);
    operator.ask("CONFIG SET timeout 0");
    operator.ask("CLIENT UNPAUSE");
    assertThat(waiting.receive().text()).isEqualTo("OK");
  }

  private RespClient blockedWriter() throws IOException {
    RespClient writer = node.connect();
    writer.send("SET", "k", "v");
    writer.flush();
    await().until(() -> node.ask("INFO clients").contains("blocked_clients:1"));
    return writer;
  }
}
