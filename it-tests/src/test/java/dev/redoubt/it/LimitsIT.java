package dev.redoubt.it;

import static dev.redoubt.it.Callers.CLOSED;
import static dev.redoubt.it.Callers.request;
import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.redoubt.it.Callers.Caller;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * One node, sized for a container of 512 MB, meets each kind of excess in turn. After each it must
 * serve a client that was there all along, and never have outgrown the container.
 */
@EnabledOnOs(OS.LINUX)
class LimitsIT {
  private static final int MB = 1 << 20;
  private static final long CONTAINER_BYTES = 512L * MB;

  @RegisterExtension static final Processes processes = new Processes();
  private static Server node;

  private final Callers callers = new Callers(node);
  private RespClient bystander;

  interface Excess {
    void commit(LimitsIT test) throws IOException;
  }

  @BeforeAll
  static void start() {
    String options = "--maxmemory 96mb --maxmemory-clients 50% --appendonly no --save ";
    node = processes.nodeOnJvm("-XX:MaxRAM=" + CONTAINER_BYTES, options.split(" ", -1));
  }

  @BeforeEach
  void fill() throws IOException {
    // The peak begins afresh, so that a failure blames the right case.
    Files.writeString(Path.of("/proc/" + node.pid() + "/clear_refs"), "5");
    bystander = node.connect();
    bystander.call("FLUSHALL");
    bystander.call("CONFIG", "RESETSTAT");
    bystander.call("SET", "large", "a".repeat(MB));
    bystander.call("SADD", "set", "1", "2");
    bystander.call("HSET", "hash", "field", "value");
    bystander.call("ZADD", "zset", "1", "member");
    bystander.call("RPUSH", "list", "large");
  }

  @AfterEach
  void othersAreStillServed() throws IOException {
    try (RespClient served = bystander;
        callers) {
      assertThat(served.call("GET", "large").text()).hasSize(MB);
      assertThat(peakResidentBytes()).isLessThan(CONTAINER_BYTES);
    }
    eventually("the clients' memory to be freed")
        .until(() -> info("connected_clients") == 1 && info("mem_clients_normal") < 4096);
  }

  /** A word such as {@code a^100} stands for so many of the text before the caret. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          SRANDMEMBER set -9999999999;                the reply would be too large
          HRANDFIELD hash -9999999999 WITHVALUES;     the reply would be too large
          ZRANDMEMBER zset -9999999999;               the reply would be too large
          SRANDMEMBER set 9999999999;                 2
          SPOP set 9999999999;                        2
          LPOP list 9999999999;                       large
          ZPOPMIN zset 9999999999;                    member
          LPOS list large COUNT 9999999999;           0
          SCAN 0 COUNT 9999999999;                    large
          SINTERCARD 9999999999 set;                  can't be greater
          SETRANGE large 9999999999 x;                maximum allowed size
          SETBIT large 99999999999 1;                 out of range
          BITFIELD large SET u8 #9999999999 1;        out of range
          BF.RESERVE filter 0.000000001 1000000000;   could not create filter
          LCS large large;                            Insufficient memory
          CLIENT SETNAME x^500000;                    cannot be longer
          HELLO 3 SETNAME x^500000;                   cannot be longer
          EVAL (^100000 0;                            too many syntax levels
          EVAL return(cjson.decode(ARGV[1])) 0 [^1000000; too many nested
          EVAL return(cmsgpack.unpack(ARGV[1])) 0 \221^1000000; stack overflow
          """)
  void anOversizedRequestIsAnswered(String request, String answer) throws IOException {
    String[] words = Arrays.stream(request.split(" ")).map(LimitsIT::expand).toArray(String[]::new);

    assertThat(callers.connect().ask(words)).contains(answer);
  }

  @ParameterizedTest
  @MethodSource
  void excess(Excess excess) throws IOException {
    excess.commit(this);
  }

  static Stream<Named<Excess>> excess() {
    return Stream.of(
        named("10,000 connections", LimitsIT::connections),
        named("declared lengths", LimitsIT::declaredLengths),
        named("half-sent requests", LimitsIT::halfSentRequests),
        named("slow readers", test -> test.slowReaders("")),
        named("slow readers that have said goodbye", test -> test.slowReaders("QUIT\r\n")),
        named("slow subscribers", LimitsIT::slowSubscribers),
        named("endless transactions", LimitsIT::endlessTransactions),
        named("replies far larger than the data", LimitsIT::multipliedReplies),
        named("requests behind a blocked one", LimitsIT::requestsBehindABlockedOne),
        named("watched keys", test -> test.names("WATCH")),
        named("subscriptions", test -> test.names("SUBSCRIBE")),
        named("awaited keys", test -> test.names("BLPOP")),
        named("algebra on very many sets", LimitsIT::manySets),
        named("tracked keys", LimitsIT::trackedKeys),
        named("loaded scripts", LimitsIT::loadedScripts),
        named("backtracking patterns", LimitsIT::backtrackingPatterns),
        named("colliding keys", LimitsIT::collidingKeys),
        named("clients that have not signed in", LimitsIT::strangers));
  }

  private void connections() throws IOException {
    // Fewer only where the system allows fewer descriptors.
    long seats = info("maxclients");
    eventually("the last client to go").until(() -> bystanderSees("connected_clients:1\r"));
    for (int i = 1; i < seats; i++) {
      assertThat(callers.connect().ask("PING")).isEqualTo("PONG");
    }

    assertThat(callers.connect().read()).isEqualTo("ERR max number of clients reached");
    assertThat(bystander.call("CLIENT", "LIST").text().lines()).hasSize((int) seats);
  }

  private void declaredLengths() throws IOException {
    for (int i = 0; i < 200; i++) {
      Caller caller = callers.connect();
      caller.write("PING\r\n*100000\r\n$3\r\nSET\r\n$536870912\r\n");
      assertThat(caller.read()).isEqualTo("PONG");
    }

    assertThat(info("mem_clients_normal")).isLessThan(MB);
  }

  private void halfSentRequests() throws IOException {
    String half = "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$20000000\r\n" + "x".repeat(10 * MB);
    for (int i = 0; i < 60; i++) {
      callers.connect().write(half);
    }

    awaitEvictions(55);
  }

  private void slowReaders(String farewell) throws IOException {
    for (int i = 0; i < 30; i++) {
      callers.connect().write("GET large\r\n".repeat(24) + farewell);
    }

    awaitEvictions(25);
  }

  private void slowSubscribers() throws IOException {
    for (int i = 0; i < 100; i++) {
      callers.connect().ask("SUBSCRIBE", "news");
    }

    assertThat(callers.connect().ask("PUBLISH", "news", "x".repeat(10 * MB))).isEqualTo("100");
    awaitEvictions(95);
  }

  private void endlessTransactions() throws IOException {
    String queued = "MULTI\r\n" + request("SET", "key", "x".repeat(MB)).repeat(20);
    for (int i = 0; i < 10; i++) {
      callers.connect().write(queued);
    }

    awaitEvictions(7);
  }

  private void multipliedReplies() throws IOException {
    assertThat(callers.connect().ask(("MGET" + " large".repeat(1000)).split(" ")))
        .isEqualTo(CLOSED);
    assertThat(callers.connect().ask(("SORT list ALPHA" + " GET *".repeat(1000)).split(" ")))
        .isEqualTo(CLOSED);
    assertThat(callers.connect().ask(("COMMAND DOCS" + " client".repeat(80_000)).split(" ")))
        .isEqualTo(CLOSED);
    callers.connect().write("MULTI\r\n" + "GETEX large\r\n".repeat(1000) + "INCR ran\r\nEXEC\r\n");

    awaitEvictions(4);
    assertThat(bystander.call("GET", "ran").text()).isEqualTo("1");
  }

  private void requestsBehindABlockedOne() throws IOException {
    Caller caller = callers.connect();
    String wide = request(("EXISTS" + " x".repeat(100_000)).split(" "));
    caller.write("BLPOP queue 0\r\n" + "\n".repeat(2 * MB) + wide.repeat(30));
    // The blank lines are not held if they are read together with the BLPOP.
    eventually("the requests to arrive").until(() -> info("mem_clients_normal") > 20 * MB);

    bystander.call("RPUSH", "queue", "job");

    assertThat(caller.read()).contains("job");
    for (int i = 0; i < 30; i++) {
      assertThat(caller.read()).isEqualTo("0");
    }
  }

  private void names(String command) throws IOException {
    assertThat(callers.connect().ask(withNumbers(command, 0, 100_000))).contains("at most");

    for (int i = 0; i < 15; i++) {
      callers.connect().write(request(withNumbers(command, i * 30_000, 30_000)));
    }

    awaitEvictions(12);
  }

  private void manySets() throws IOException {
    Caller caller = callers.connect();
    caller.ask("EVAL", "for i = 1, 130 do redis.call('sadd', 'many', 'm' .. i) end", "0");
    String request = "SUNIONSTORE union" + " many".repeat(120_000);
    assertThat(caller.ask(request.split(" "))).isEqualTo("130");
  }

  private void trackedKeys() throws IOException {
    Caller cache = callers.connect();
    cache.ask("CLIENT", "TRACKING", "ON");
    for (int i = 0; i < 5; i++) {
      assertThat(cache.ask(withNumbers("EXISTS", i * 100_000, 100_000))).isEqualTo("0");
    }

    assertThat(info("tracking_total_keys")).isBetween(10_000L, 100_000L);
  }

  private void loadedScripts() throws IOException {
    Caller caller = callers.connect();
    String padding = "-".repeat(200_000);
    for (int i = 0; i < 400; i++) {
      assertThat(caller.ask("EVAL", "return " + i + padding, "0")).isEqualTo("" + i);
    }
    String script = "";
    String library = "";
    for (int i = 0; i < 20; i++) {
      script = caller.ask("SCRIPT", "LOAD", "return " + i + padding);
      library =
          caller.ask(
              "FUNCTION",
              "LOAD",
              "#!lua name=l%d\nredis.register_function('f%d', function() end)".formatted(i, i)
                  + padding);
    }

    assertThat(script).contains("OOM", "SCRIPT FLUSH");
    assertThat(library).contains("OOM", "FUNCTION DELETE");
    caller.ask("SCRIPT", "FLUSH");
    caller.ask("FUNCTION", "FLUSH");
  }

  private void backtrackingPatterns() throws IOException {
    String name = "a".repeat(MB);
    String nested = "a*".repeat(1000) + "b";
    String quadratic = "*" + "a".repeat(MB / 2) + "b*";
    Caller caller = callers.connect();
    caller.ask("SET", name, "1");
    callers.connect().ask("PSUBSCRIBE", nested, quadratic);
    caller.ask("ACL", "SETUSER", "narrow", "on", "nopass", "+get", "~" + nested, "~" + quadratic);

    assertThat(bystander.call("KEYS", nested).elements()).isEmpty();
    assertThat(caller.ask("KEYS", quadratic)).contains("takes too long");
    assertThat(caller.ask("SCAN", "0", "COUNT", "100", "MATCH", quadratic))
        .contains("takes too long");
    assertThat(caller.ask("PUBLISH", name, "message")).isEqualTo("0");
    caller.ask("AUTH", "narrow", "any");
    assertThat(caller.ask("GET", name)).startsWith("NOPERM");
  }

  /** In Lua's own hash these numbers all collide, and storing them would take many minutes. */
  private void collidingKeys() throws IOException {
    String script =
        """
        local t, found = {}, 0
        local function key(i) return (struct.unpack('<d', struct.pack('<II', 2^31 - i, 2^30 + i))) end
        for i = 1, 1000 do t['name' .. i] = true end
        for i = 1, 250000 do t[key(i)] = true end
        for i = 1, 1000 do assert(t['name' .. i]) end
        for i = 1, 250000 do found = found + (t[key(i)] and 1 or 0) end
        return found
        """;

    assertThat(callers.connect().ask("EVAL", script, "0")).isEqualTo("250000");
  }

  private void strangers() throws IOException {
    bystander.call("CONFIG", "SET", "requirepass", "secret");
    try {
      assertThat(callers.connect().ask(withNumbers("DEL", 0, 20))).contains("unauthenticated");
      Caller wordy = callers.connect();
      wordy.write("*2\r\n$4\r\nAUTH\r\n$100000\r\n");
      assertThat(wordy.read()).contains("unauthenticated");

      Caller deaf = callers.connect();
      eventually("a client that reads no errors to be dropped")
          .until(() -> !deaf.write("PING\r\n".repeat(100_000)));
      eventually("it to be counted")
          .until(() -> bystanderSees("client_output_buffer_limit_disconnections:1\r"));
    } finally {
      bystander.call("CONFIG", "SET", "requirepass", "");
    }
  }

  private boolean bystanderSees(String line) throws IOException {
    return bystander.call("INFO").text().contains(line);
  }

  private static void awaitEvictions(int clients) {
    eventually(clients + " clients to be evicted").until(() -> info("evicted_clients") >= clients);
  }

  private static String[] withNumbers(String command, int first, int count) {
    Stream<String> numbers = IntStream.range(first, first + count).mapToObj(String::valueOf);
    return Stream.concat(Stream.of(command), numbers).toArray(String[]::new);
  }

  private static String expand(String word) {
    String[] parts = word.split("\\^", -1);
    return parts.length == 1 ? word : parts[0].repeat(Integer.parseInt(parts[1]));
  }

  private static long info(String field) {
    return Long.parseLong(node.info(field));
  }

  private static long peakResidentBytes() throws IOException {
    return Files.readAllLines(Path.of("/proc/" + node.pid() + "/status")).stream()
        .filter(line -> line.startsWith("VmHWM:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
        .sum();
  }
}
