package dev.redoubt.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.redoubt.cli.Redoubt;
import dev.redoubt.cli.connect.Exit;
import dev.redoubt.it.support.Certified;
import dev.redoubt.it.support.Child;
import dev.redoubt.it.support.FreePorts;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Programs;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.auth.Credentials;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchIT {
  @RegisterExtension static final Processes processes = new Processes();

  private static final String SOCKET = "node.sock";
  private static final int TLS_PORT = FreePorts.next();

  private static Certified certified;
  private static Server node;

  private record Result(int exitCode, String out, String err) {
    JsonObject json() {
      return JsonParser.parseString(out).getAsJsonObject();
    }
  }

  @BeforeAll
  static void startNode(@TempDir Path folder) {
    certified = Certified.authority(folder, "authority").issue("node");
    List<String> options = new ArrayList<>(certified.options());
    options.addAll(List.of("--tls-port", "" + TLS_PORT, "--unixsocket", SOCKET));
    options.addAll(List.of("--appendonly", "no", "--enable-debug-command", "yes"));
    node = processes.quickNode(options.toArray(String[]::new));
    node.call("CONFIG", "SET", "requirepass", "secret");
    node.signingInAs(new Credentials("", "secret"));
  }

  @BeforeEach
  void empty() {
    node.call("FLUSHALL");
  }

  @Test
  void theLauncherRunsEveryStandardTest() {
    String port = "" + node.port();
    Child bench =
        processes.run(Programs.redoubt(), "bench", "-p", port, "-a", "secret", "-n", "99", "--csv");

    assertThat(bench.awaitExit()).isZero();
    assertThat(bench.output().lines().skip(1)).hasSize(19).allMatch(row -> row.endsWith(",\"0\""));
    assertThat(node.call("GET", "counter:__rand_int__").text()).isEqualTo("99");
  }

  @Test
  void sendsExactlyTheRequestsAskedFor() throws IOException {
    Result result = bench("-n 1001 -c 7 -P 16 --threads 3 -3 --dbnum 2 --json incrby n -1");

    assertThat(result.json().get("successes").getAsLong()).isEqualTo(1001);
    try (RespClient client = node.connect()) {
      client.call("AUTH", "secret");
      client.call("SELECT", "2");
      assertThat(client.call("GET", "n").text()).isEqualTo("-1001");
    }
  }

  @Test
  void drawsKeysFromTheWholeKeyspace() {
    assertThat(bench("-t SET -n 2000 -P 50 -r 3 -d 70000 -c 1 -q").out()).startsWith("SET: ");

    assertThat(node.call("KEYS", "*").texts())
        .containsOnly("key:000000000000", "key:000000000001", "key:000000000002");
    assertThat(node.call("STRLEN", "key:000000000002").number()).isEqualTo(70_000);
  }

  @Test
  void reachesAUnixSocket() {
    Result result = bench("-p 1 -s " + node.folder().resolve(SOCKET) + " -n 100 incr n");

    assertThat(result.out()).contains("100 succeeded");
    assertThat(node.call("GET", "n").text()).isEqualTo("100");
  }

  @Test
  void countsRepliesThatSpanTlsRecords() {
    node.call("SET", "large", "x".repeat(50_000));
    String tls =
        "-p %d --tls --cacert %s --cert %s --key %s"
            .formatted(TLS_PORT, certified.root(), certified.certificate(), certified.key());

    assertThat(bench(tls + " -c 2 -P 3 -n 20 get large").out()).contains("20 succeeded");
  }

  @Test
  void errorsAreNotThroughput() {
    node.call("SET", "mylist", "text");

    Result result = bench("-t lpush -n 500 -P 8 --json");

    assertThat(result.exitCode()).isEqualTo(Exit.FAILED.code());
    assertThat(result.json().get("rps").getAsDouble()).isZero();
    assertThat(result.json().get("errors").getAsLong()).isEqualTo(500);
    assertThat(result.err()).contains("500 error replies", "WRONGTYPE");
  }

  /** The twentieth request is due after 19 ms, and cannot be answered before 200. */
  @Test
  void anOpenLoopCountsTheWaitForAConnection() {
    JsonObject result = bench("-c 1 --rate 1000 --duration 0.02 --json debug sleep 0.01").json();

    assertThat(result.get("successes").getAsLong()).isEqualTo(20);
    assertThat(result.getAsJsonObject("latency_ms").get("max").getAsDouble()).isGreaterThan(180);
  }

  @ParameterizedTest
  @CsvSource({
    "-a wrong, DENIED, refused the password",
    "--dbnum 99, FAILED, DB index is out of range",
    "-t sett, USAGE, no test named 'sett'",
    "-c 0, USAGE, -c must be from 1",
    "--rate NaN, USAGE, --rate must be from 1",
    "-t set -d 100000000, USAGE, over 1 GB",
    "-c 1 subscribe a b, UNREACHABLE, several replies",
    "-c 1 quit, UNREACHABLE, lost the connection"
  })
  void explainsAFailureInOneLine(String options, Exit exit, String cause) {
    Result result = bench(options);

    assertThat(result.exitCode()).isEqualTo(exit.code());
    assertThat(result.err()).hasLineCount(1).contains(cause);
  }

  @Test
  void explainsARefusedConnection() {
    assertThat(bench("-p " + FreePorts.next()).err()).hasLineCount(1).contains("cannot connect");
  }

  private static Result bench(String options) {
    String[] words = ("bench -a secret -p " + node.port() + " " + options).split(" ");
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        Redoubt.parser(words)
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(words);
    return new Result(exitCode, out.toString(), err.toString());
  }
}
