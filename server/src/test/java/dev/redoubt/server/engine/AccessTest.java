package dev.redoubt.server.engine;

import static dev.redoubt.server.Patience.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.server.TestClient;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(90)
class AccessTest {
  private static final String NO_KEY = "NOPERM No permissions to access a key";
  private static final String NO_CHANNEL = "NOPERM No permissions to access a channel";

  @AutoClose private final TestNode node = new TestNode();

  @Test
  void scriptsAndFunctionsHaveTheirCallersRights() throws IOException {
    node.call(
        "FUNCTION",
        "LOAD",
        "#!lua name=l\n"
            + "redis.register_function('f', function(_, a) return redis.pcall('get', a[1]) end)");
    TestClient client = signedIn("+@all -set ~mine");

    assertThat(client.ask("FCALL f 0 mine")).isEqualTo("nil");
    assertThat(client.ask("FCALL f 0 other"))
        .isEqualTo("ERR ACL failure in script: No permissions to access a key");
    assertThat(client.ask("EVAL return(redis.pcall('set','mine',1)) 0"))
        .isEqualTo("ERR ACL failure in script: User u has no permissions to run the 'set' command");
    assertThat(
            client.ask(
                "EVAL return{redis.acl_check_cmd('get','mine'),redis.acl_check_cmd('get','other')}"
                    + " 0"))
        .isEqualTo("[1, nil]");
    assertThat(node.ask("ACL LOG 1")).contains("reason, command, context, lua, object, set");
  }

  @Test
  void aTransactionIsCheckedWhenQueuedAndAgainAtExec() throws IOException {
    TestClient client = signedIn("+@all ~a ~b");
    client.ask("MULTI");
    assertThat(client.ask("SET c 1")).isEqualTo(NO_KEY);
    assertThat(client.ask("EXEC")).startsWith("EXECABORT");

    List.of("MULTI", "SET a 1", "SET b 1").forEach(client::ask);
    node.ask("ACL SETUSER u resetkeys ~a");

    assertThat(client.ask("EXEC"))
        .startsWith("[OK, NOPERM ACLs rules changed")
        .endsWith("no permission to touch the specified keys]");
    assertThat(node.ask("MGET a b c")).isEqualTo("[1, nil, nil]");
  }

  @Test
  void aBlockedClientIsCheckedWhenItWakes() throws IOException {
    TestClient client = signedIn("+@all ~queue");
    client.send("BLPOP queue 0");
    await().until(() -> node.ask("INFO clients").contains("blocked_clients:1"));

    node.ask("ACL SETUSER u resetkeys");
    node.ask("RPUSH queue job");

    assertThat(client.next()).isEqualTo(NO_KEY);
    assertThat(node.ask("LLEN queue")).isEqualTo("1");
  }

  @Test
  void sortFollowsPatternsOnlyForThoseWhoMayReadEverything() throws IOException {
    TestClient client = signedIn("+@all ~list ~w*");
    assertThat(client.ask("SORT list BY nosort")).isEqualTo("[]");
    assertThat(client.ask("SORT list BY w*")).startsWith("ERR BY option of SORT denied");
    assertThat(client.ask("SORT_RO list GET w*")).startsWith("ERR GET option of SORT denied");

    node.ask("ACL SETUSER u %R~*");
    assertThat(client.ask("SORT list BY w* GET x*")).isEqualTo("[]");
  }

  @Test
  void noKeyHidesBehindAValueSpeltLikeAKeyword() throws IOException {
    TestClient client = signedIn("+@all ~[A-Z]*");

    assertThat(client.ask("SORT L BY STORE STORE other")).isEqualTo(NO_KEY);
    assertThat(client.ask("XREADGROUP GROUP G C GROUP STREAMS C STREAMS other >"))
        .isEqualTo(NO_KEY);
    assertThat(client.ask("SORT L STORE D")).isEqualTo("0");
  }

  @Test
  void broadcastsNameOnlyReadableKeys() throws IOException {
    TestClient client = signedIn("+@all ~mine %W~other");
    client.ask("HELLO 3");
    client.ask("CLIENT TRACKING ON BCAST");

    node.ask("MSET mine 1 other 1");
    node.ask("SET other 2");

    assertThat(client.drain()).containsExactly(">[invalidate, [mine]]");
  }

  @Test
  void aListenerIsClosedOnceItLosesTheRight() throws IOException {
    TestClient subscriber = signedIn("+@all &a* &b");
    TestClient monitor = signedIn("on");
    assertThat(subscriber.ask("PSUBSCRIBE ab*")).isEqualTo(NO_CHANNEL);
    subscriber.ask("SUBSCRIBE ab");
    monitor.ask("MONITOR");

    node.ask("ACL SETUSER u resetchannels &ab -monitor");
    assertThat(node.ask("CLIENT LIST")).containsOnlyOnce("user=u ");
    assertThat(node.ask("PUBLISH ab 1")).isEqualTo("1");

    node.ask("ACL SETUSER u resetchannels &b");
    assertThat(node.ask("PUBLISH ab 1")).isEqualTo("0");
  }

  @Test
  void aListenerIsClosedWhenOnlyASelectorOrOnlyACommandGoes() throws IOException {
    signedIn("+@all (&a +subscribe)").ask("SUBSCRIBE a");
    signedIn("on").ask("MONITOR");

    node.ask("ACL SETUSER u &b >another");
    assertThat(node.ask("CLIENT LIST")).contains("flags=P", "flags=O");
    node.ask("ACL SETUSER u clearselectors");
    assertThat(node.ask("CLIENT LIST")).contains("flags=O").doesNotContain("flags=P");
    node.ask("ACL SETUSER u -monitor");
    assertThat(node.ask("CLIENT LIST")).doesNotContain("flags=O");
  }

  @Test
  void signingInAgainDoesNotHideAListenerFromTheLossOfItsUser() throws IOException {
    node.ask("ACL SETUSER other on >pass +@all -monitor");
    TestClient monitor = signedIn("+@all");
    monitor.ask("MONITOR");
    monitor.ask("AUTH other pass");
    assertThat(node.ask("CLIENT LIST")).containsPattern("flags=O.* user=other");

    node.ask("ACL DELUSER u");

    assertThat(node.ask("CLIENT LIST")).doesNotContain("flags=O");
  }

  @Test
  void deletingOrKillingAUserClosesItsConnections() throws IOException {
    TestClient killed = signedIn("+@all");
    assertThat(node.ask("CLIENT KILL USER u")).isEqualTo("1");
    assertThatThrownBy(killed::next).isInstanceOf(UncheckedIOException.class);

    TestClient other = signedIn("on");
    TestClient deleter = signedIn("on");
    assertThat(deleter.ask("ACL DELUSER u")).isEqualTo("1");
    assertThatThrownBy(deleter::next).isInstanceOf(UncheckedIOException.class);
    assertThatThrownBy(other::next).isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void aReplicaOutlivesItsPasswordButNotItsRights() throws IOException {
    node.ask("ACL SETUSER copier on >old +psync +replconf +ping");
    node.ask("SET k v");
    try (var replica =
        new TestNode(
            "--masteruser",
            "copier",
            "--masterauth",
            "old",
            "--user",
            "default",
            "on",
            "nopass",
            "+@read",
            "~*",
            "--replicaof",
            "127.0.0.1",
            "" + node.endpoint().port())) {
      node.ask("SET later v");
      await().until(() -> replica.ask("MGET k later").equals("[v, v]"));

      node.ask("ACL SETUSER copier >new <old");
      node.ask("SET rotated v");
      await().until(() -> replica.ask("GET rotated").equals("v"));
      assertThat(node.ask("INFO replication")).contains("connected_slaves:1");

      node.ask("ACL SETUSER copier -psync");
      await().until(() -> node.ask("INFO replication").contains("connected_slaves:0"));
    }
  }

  @Test
  void refusalsAreGroupedCountedAndBounded() throws IOException {
    TestClient client = signedIn("+@all -ping");
    List.of("AUTH u wrong", "PING", "GET k", "PUBLISH c m", "GET k").forEach(client::ask);

    assertThat(node.ask("ACL LOG"))
        .startsWith("[[count, 2, reason, key, context, toplevel, object, k, username, u")
        .doesNotContain("wrong");
    assertThat(node.ask("INFO stats"))
        .contains("denied_auth:1", "denied_cmd:1", "denied_key:2", "denied_channel:1");

    node.ask("CONFIG SET acllog-max-len 1");
    node.ask("CONFIG RESETSTAT");
    client.ask("PING");
    assertThat(node.call("ACL", "LOG").elements()).hasSize(1);
    assertThat(node.ask("INFO stats")).contains("denied_key:0");
  }

  @Test
  void passwordsStayOutOfTheSlowLog() {
    node.ask("CONFIG SET slowlog-log-slower-than 0");
    List.of(
            "ACL SETUSER u on >hush",
            "ACL DRYRUN u AUTH hush",
            "AUTH nobody hush",
            "CONFIG SET masterauth hush")
        .forEach(node::ask);

    assertThat(node.ask("SLOWLOG GET")).contains("SETUSER").doesNotContain("hush");
  }

  @Test
  void anHttpRequestIsDroppedBeforeItsBody() throws IOException {
    for (String method : List.of("POST", "PUT")) {
      try (var socket = new Socket(InetAddress.getLoopbackAddress(), node.endpoint().port())) {
        String request = method + " / HTTP/1.1\r\nHost: a\r\n\r\nSET k v\r\n";
        socket.getOutputStream().write(request.getBytes(UTF_8));
        assertThat(socket.getInputStream().readAllBytes()).isEmpty();
      }
    }
    assertThat(node.ask("EXISTS k")).isEqualTo("0");
  }

  private TestClient signedIn(String rules) throws IOException {
    assertThat(node.ask("ACL SETUSER u on >pass " + rules)).isEqualTo("OK");
    var client = new TestClient(node);
    assertThat(client.ask("AUTH u pass")).isEqualTo("OK");
    return client;
  }
}
