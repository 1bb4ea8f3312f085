package dev.redoubt.it.http;

import static dev.redoubt.it.support.Patience.eventually;
import static dev.redoubt.it.support.Web.signedInAs;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.it.support.Certified;
import dev.redoubt.it.support.Child;
import dev.redoubt.it.support.FreePorts;
import dev.redoubt.it.support.Patience;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Programs;
import dev.redoubt.it.support.Server;
import dev.redoubt.it.support.Web;
import dev.redoubt.it.support.Web.Page;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.tls.ClientTls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeHttpIT {
  private static final String READINESS = "/health/readiness";

  @RegisterExtension static final Processes processes = new Processes();

  private static final Web web = Web.onFreePort();
  private static Server node;
  private static RespClient admin;

  @BeforeAll
  static void start() throws IOException {
    node = processes.quickNode("--http-port", "" + web.port(), "--busy-reply-threshold", "10");
    admin = node.connect();
    admin.call("ACL", "SETUSER", "prométhée", "on", ">sécret:1", "+info");
    admin.call("ACL", "SETUSER", "app", "on", ">secret", "~*", "+@all", "-@dangerous");
    admin.call("ACL", "SETUSER", "retired", "off", ">secret", "+@all");
    web.awaitOpen();
  }

  @AfterEach
  void restore() throws IOException {
    admin.call("CONFIG", "SET", "requirepass", "", "min-replicas-to-write", "0");
    admin.call("REPLICAOF", "NO", "ONE");
  }

  @Test
  void metricsFollowTheData() {
    node.call("MSET", "a", "1", "b", "2");
    node.call("EXPIRE", "a", "1000");

    awaitMetrics(
        "redis_up 1.0",
        "redis_db_keys{db=\"db0\"} 2.0",
        "redis_db_keys_expiring{db=\"db0\"} 1.0",
        "# TYPE redis_commands_total counter",
        "redis_commands_total{cmd=\"mset\"} 1.0");
  }

  @Test
  void aScriptsErrorCodeStaysALabel() {
    node.call("EVAL", "return redis.error_reply('A\"}\\\\,=b went wrong')", "0");

    awaitMetrics("redis_errors_total{err=\"A\\\"}\\\\,=b\"} 1.0");
  }

  @Test
  void aReplicaWithNoLinkSaysSo() {
    int absent = FreePorts.next();
    node.call("REPLICAOF", Server.HOST, "" + absent);

    awaitReadiness(503, "DOWN: This replica has no link to its primary, 127.0.0.1:" + absent);
    awaitMetrics(
        "redis_master_link_up{master_host=\"127.0.0.1\",master_port=\"" + absent + "\"} 0.0");
  }

  @Test
  void onlyThoseWithRightsLearnWhyANodeIsNotReady() throws IOException {
    awaitReadiness(200, "UP");
    admin.call("CONFIG", "SET", "requirepass", "hunter2", "min-replicas-to-write", "1");

    awaitReadiness(503, "DOWN: NOREPLICAS", signedInAs("default", "hunter2"));
    assertThat(web.get(READINESS).body()).isEqualTo("DOWN\n");
    assertThat(web.get(READINESS, signedInAs("app", "secret")).body()).isEqualTo("DOWN\n");
    assertThat(web.get("/health/liveness").body()).isEqualTo("UP\n");
  }

  @Test
  void aBusyScriptFailsReadinessButNotLiveness() throws IOException {
    try (var looping = new Socket(InetAddress.getLoopbackAddress(), node.port())) {
      looping.getOutputStream().write("EVAL \"while true do end\" 0\r\n".getBytes(UTF_8));

      awaitReadiness(503, "DOWN: This process is busy");
      awaitMetrics("redis_up 0.0");
      assertThat(web.get("/health/liveness").status()).isEqualTo(200);
    } finally {
      node.insist("SCRIPT", "KILL");
    }
    awaitReadiness(200, "UP");
  }

  @ParameterizedTest
  @CsvSource({
    "default, hunter2, 200",
    "'', hunter2, 200",
    "prométhée, sécret:1, 200",
    "default, wrong, 401",
    "nobody, hunter2, 401",
    "retired, secret, 401",
    "app, secret, 403"
  })
  void metricsNeedAUserWithInfo(String user, String password, int status) throws IOException {
    admin.call("CONFIG", "SET", "requirepass", "hunter2");

    Page page = web.get("/metrics", signedInAs(user, password), "Host: any.example");

    assertThat(page.status()).isEqualTo(status);
    assertThat(page.body().contains("redis_up")).isEqualTo(status == 200);
    assertThat(page.body()).doesNotContain("hunter2");
  }

  @Test
  void missingOrMalformedCredentialsAreAskedForAgain() throws IOException {
    admin.call("CONFIG", "SET", "requirepass", "hunter2");

    for (String header :
        List.of("Accept: */*", "Authorization: Basic !", "Authorization: Bearer hunter2")) {
      Page page = web.get("/metrics", header);
      assertThat(page.status()).as(header).isEqualTo(401);
      assertThat(page.headers()).contains("Basic realm=");
    }
  }

  @Test
  void aWrongPasswordIsInTheAclLog() {
    web.get("/metrics", signedInAs("guesser", "guess"));

    assertThat(node.call("ACL", "LOG", "1").elements().getFirst().texts())
        .contains("guesser")
        .anyMatch(text -> text.endsWith("port=http"));
  }

  @ParameterizedTest
  @CsvSource({
    "LOCALHOST:80, 200",
    "127.0.0.1:80, 200",
    "[::1]:80, 200",
    "rebound.example, 403",
    "localhost.example:80, 403",
    "127.0.0.1.example, 403",
    "[::1, 403"
  })
  void withoutAPasswordOnlyThisMachinesOwnNamesAreServed(String host, int status) {
    assertThat(web.get("/metrics", "Host: " + host).status()).isEqualTo(status);
  }

  @Test
  void aNodeHasNoDashboard() {
    assertThat(web.get("/").status()).isEqualTo(404);
    assertThat(web.get("/api/groups").status()).isEqualTo(404);
  }

  @Test
  void idleConnectionsMakeWayForAHealthCheck() throws IOException {
    List<Socket> idle = new ArrayList<>();
    try {
      for (int i = 0; i < 300; i++) {
        idle.add(new Socket(InetAddress.getLoopbackAddress(), web.port()));
      }
      assertThat(web.get("/health/liveness").status()).isEqualTo(200);
      idle.getFirst().setSoTimeout((int) Patience.TIMEOUT.toMillis());
      assertThat(idle.getFirst().getInputStream()).isEmpty();
    } finally {
      for (Socket socket : idle) {
        socket.close();
      }
    }
    assertThat(node.output()).doesNotContain("ERROR");
  }

  @Test
  void withATlsPortItTakesOnlyTlsAndACertificate(@TempDir Path folder) throws IOException {
    Certified authority = Certified.authority(folder, "authority");
    Certified member = authority.issue("member");
    Web secured = Web.onFreePort();
    List<String> options = new ArrayList<>(member.options());
    options.addAll(
        List.of("--tls-port", "" + FreePorts.next(), "--http-port", "" + secured.port()));
    Server server = processes.quickNode(options.toArray(String[]::new));
    server.awaitOutput("Serving HTTPS");
    ClientTls anonymous = ClientTls.builder().caFile(authority.certificate()).build();

    assertThatThrownBy(() -> secured.get("/metrics")).isInstanceOf(UncheckedIOException.class);
    assertThatThrownBy(() -> secured.get(anonymous, "/metrics")).isInstanceOf(IOException.class);
    assertThat(secured.get(member.client(), "/metrics").body()).contains("redis_up");
    assertThat(server.output()).doesNotContain("ERROR");
  }

  @Test
  void aPortThatIsTakenStopsTheStartWithOneLine() {
    Child second =
        processes.run(
            Programs.redoubt(),
            "server",
            "--port",
            "0",
            "--bind",
            Server.HOST,
            "--http-port",
            "" + web.port());

    assertThat(second.awaitExit()).isEqualTo(1);
    assertThat(second.output()).hasLineCount(1).contains("http-port: cannot listen on port");
  }

  private static void awaitReadiness(int status, String start, String... headers) {
    eventually("readiness says " + start)
        .untilAsserted(
            () -> {
              Page page = web.get(READINESS, headers);
              assertThat(page.body()).startsWith(start);
              assertThat(page.status()).isEqualTo(status);
            });
  }

  private static void awaitMetrics(String... lines) {
    eventually("the metrics follow")
        .untilAsserted(() -> assertThat(web.get("/metrics").body().lines()).contains(lines));
  }
}
