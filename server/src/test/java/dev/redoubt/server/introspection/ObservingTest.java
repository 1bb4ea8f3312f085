package dev.redoubt.server.introspection;

import static dev.redoubt.server.Patience.await;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import dev.redoubt.server.TestClient;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ObservingTest {
  private final TestNode node = new TestNode("--enable-debug-command", "local");

  @AfterEach
  void stop() throws IOException {
    node.close();
  }

  @Test
  void monitorsCommandsWithoutPasswords() throws IOException {
    TestClient monitor = new TestClient(node);
    assertThat(monitor.ask("MONITOR")).isEqualTo("OK");
    List.of(
            "AUTH secret",
            "HELLO 2 AUTH me secret",
            "CONFIG SET masterauth secret",
            "MULTI",
            "SET k a\r\n\"\001",
            "EXEC")
        .forEach(node::ask);
    assertThat(Stream.generate(monitor::next).limit(5))
        .allMatch(line -> line.matches("\\d+\\.\\d{6} \\[0 127.0.0.1:\\d+] .*"))
        .map(line -> line.substring(line.indexOf('"')).replace('"', '\''))
        .containsExactly(
            "'AUTH' '(redacted)'",
            "'HELLO' '2' 'AUTH' '(redacted)' '(redacted)'",
            "'MULTI'",
            "'SET' 'k' 'a\\r\\n\\'\\x01'",
            "'EXEC'");
    assertThat(monitor.ask("GET k")).isEqualTo("ERR Replica can't interact with the keyspace");
    assertThat(monitor.ask("RESET")).isEqualTo("RESET");
    assertThat(monitor.ask("EXISTS k")).isEqualTo("1");
  }

  @Test
  void monitorsAScriptBeforeItsCommands() throws IOException {
    TestClient monitor = new TestClient(node);
    monitor.ask("MONITOR");
    for (int run = 0; run < 2; run++) {
      node.ask("EVAL redis.call('incr','a');redis.call('incr','b') 0");
      assertThat(monitor.next()).contains("] \"EVAL\" ");
      assertThat(monitor.next()).endsWith("[0 lua] \"incr\" \"a\"");
      assertThat(monitor.next()).endsWith("[0 lua] \"incr\" \"b\"");
    }
  }

  @Test
  void theWaitBetweenTwoReadsIsCountedToNeither() throws IOException {
    Stopwatch asking = Stopwatch.createStarted();
    node.ask("CONFIG SET slowlog-log-slower-than 20000");
    node.ask("LRANGE list 0 -1");
    asking.stop();
    try (TestNode clock = new TestNode()) {
      clock.ask("BLPOP never 0.1");
    }
    asking.start();
    node.ask("LRANGE list 0 -1");
    long micros = asking.elapsed(MICROSECONDS);

    // It is empty, unless the machine stalled within a command.
    assertThat(node.call("SLOWLOG", "GET").elements())
        .allMatch(entry -> entry.elements().get(2).number() <= micros);
  }

  @Test
  void logsSlowCommandsShortenedAndWithoutPasswords() {
    node.ask(
        "CONFIG SET slowlog-log-slower-than 0 slowlog-entry-max-argc 4 slowlog-entry-max-string-len"
            + " 10");
    node.ask("CONFIG SET masterauth secret");
    node.ask("RPUSH 0123456789abc 1 2 3");
    assertThat(node.ask("SLOWLOG GET 2"))
        .containsSubsequence(
            "[RPUSH, 0123456789... (3 more bytes), 1, ... (2 more arguments)]",
            "[CONFIG, SET, masterauth, (redacted)]");
    node.ask("CONFIG SET slowlog-max-len 2");
    assertThat(node.ask("SLOWLOG LEN")).isEqualTo("2");
  }

  @Test
  void recordsADelayEverywhere() {
    node.ask("CONFIG SET latency-monitor-threshold 15");
    node.ask("DEBUG SLEEP 0.02");
    assertThat(node.ask("SLOWLOG GET")).contains("[DEBUG, SLEEP, 0.02]");
    assertThat(node.ask("LATENCY LATEST")).contains("[command, ");
    assertThat(node.call("LATENCY", "HISTORY", "command").elements()).isNotEmpty();
    assertThat(node.ask("LATENCY GRAPH command"))
        .startsWith("command - high ")
        .contains("#".repeat(50));
    assertThat(node.ask("LATENCY DOCTOR")).contains("SLOWLOG GET");
    assertThat(node.ask("LATENCY HISTOGRAM debug"))
        .matches("\\[debug.sleep, \\[calls, 1, histogram_usec, \\[\\d{5,}, 1]]]");
    assertThat(node.ask("INFO all"))
        .containsPattern("debug.sleep:calls=1,usec=\\d{5,},")
        .containsPattern("usec_debug.sleep:p50=\\d{5,}\\.");
    assertThat(node.ask("LATENCY RESET command")).isEqualTo("1");
  }

  @Test
  void samplesStandForAlmostAllCallsOfABriefCommand() throws IOException {
    RespClient client = node.connect();
    int calls = 5000;
    for (int i = 0; i < calls; i++) {
      client.send("GET", "k");
    }
    for (int i = 0; i < calls; i++) {
      client.receive();
    }
    RespValue histogram = node.call("LATENCY", "HISTOGRAM", "get").elements().get(1);
    assertThat(histogram.elements().get(1).number()).isBetween(calls - 251L, (long) calls);
  }

  @Test
  void countsErrorsByCode() {
    List.of("SET k v", "LPOP k", "INCR k", "NOSUCH").forEach(node::ask);
    assertThat(node.ask("INFO")).contains("errorstat_ERR:count=2", "errorstat_WRONGTYPE:count=1");
    node.ask("CONFIG RESETSTAT");
    assertThat(node.ask("INFO")).doesNotContain("errorstat_");
  }

  @Test
  void leavesExpiredKeysWhenAsked() {
    node.ask("DEBUG SET-ACTIVE-EXPIRE 0");
    node.ask("SET k v PX 1");
    node.ask("DEBUG SLEEP 0.05");
    assertThat(node.ask("DBSIZE")).isEqualTo("1");
    node.ask("DEBUG SET-ACTIVE-EXPIRE 1");
    await().until(() -> node.ask("DBSIZE").equals("0"));
  }

  @Test
  void refusesDebugByDefault() throws IOException {
    try (TestNode plain = new TestNode()) {
      assertThat(plain.ask("DEBUG SLEEP 0")).startsWith("ERR DEBUG command not allowed");
    }
  }
}
