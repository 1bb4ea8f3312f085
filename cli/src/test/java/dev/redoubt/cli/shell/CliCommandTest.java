package dev.redoubt.cli.shell;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.redoubt.cli.Redoubt;
import dev.redoubt.cli.connect.Exit;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class CliCommandTest {
  @TempDir static Path folder;
  private static LocalNode node;

  /** {@code out} holds a byte in each character. */
  private record Result(int exit, String out, String err) {
    void isFailure(Exit expected, String cause) {
      assertThat(err).startsWith("redoubt: ").contains(cause).hasLineCount(1);
      assertThat(exit).isEqualTo(expected.code());
    }
  }

  @BeforeAll
  static void start() throws IOException {
    node = new LocalNode(folder);
  }

  @AfterAll
  static void stop() throws IOException {
    node.close();
  }

  @BeforeEach
  void empty() throws IOException {
    node.call("FLUSHALL");
  }

  @Test
  void allAfterTheCommandIsItsArguments() {
    cli("rpush", "list", "-p", "--help", "@file", "\"quoted\"", "--", "${user.home}");

    assertThat(cli("lrange", "list", "0", "-1"))
        .isEqualTo(new Result(0, "-p\n--help\n@file\n\"quoted\"\n--\n${user.home}\n", ""));
  }

  @Test
  void binaryValuesSurviveEveryWayInAndOut() {
    byte[] bytes = new byte[4096];
    new Random(1).nextBytes(bytes);
    String value = new String(bytes, ISO_8859_1);

    piping(value, "-x", "set", "a");
    piping(value, "-X", "here", "set", "b", "here", "nx");
    String quoted = cli("--no-raw", "get", "a").out().strip();
    cli("--quoted-input", "set", "c", quoted);
    piping("set d " + quoted);

    assertThat(cli("-d", "", "-D", "", "mget", "a", "b", "c", "d").out())
        .isEqualTo(value.repeat(4));
  }

  @Test
  void anArgumentThatTheJvmMangledIsRefused() throws IOException {
    cli("set", "a", "caf\ufffd").isFailure(Exit.USAGE, "not UTF-8");

    assertThat(node.call("GET", "a").isNil()).isTrue();
  }

  @Test
  void aScriptMayBeSavedByAnyEditor() {
    String script = "\u00ef\u00bb\u00bfset a 'x y'\r\n\r\n\t2 incr n\r\nget a\r\nquit\r\nincr n";

    assertThat(piping(script)).isEqualTo(new Result(0, "OK\n1\n2\nx y\n", ""));
  }

  @Test
  void anErrorReplyIsAFailureOnlyWithE() throws IOException {
    assertThat(piping("get\nincr n").exit()).isZero();

    piping("get\nincr n", "-e").isFailure(Exit.FAILED, "wrong number of arguments");
    piping("get \"a\nincr n").isFailure(Exit.USAGE, "unbalanced quotes");
    assertThat(node.call("GET", "n").text()).isEqualTo("1");
  }

  @Test
  void optionsChooseTheDatabaseProtocolNameAndRepeats() {
    assertThat(cli("-n", "3", "-3", "--name", "me", "client", "info").out())
        .contains(" db=3 ", " resp=3", " name=me ");
    assertThat(cli("-r", "3", "-i", "0.001", "incr", "n").out()).isEqualTo("1\n2\n3\n");
    cli("-n", "99", "incr", "n").isFailure(Exit.FAILED, "out of range");
  }

  @Test
  void jsonImpliesResp3() {
    cli("hset", "h", "f", "v");

    assertThat(cli("--json", "hgetall", "h").out()).isEqualTo("{\"f\":\"v\"}\n");
    assertThat(cli("--json", "-2", "hgetall", "h").out()).isEqualTo("[\"f\",\"v\"]\n");
  }

  @Test
  void repliesStayInStepWithRequests() {
    String script = "client tracking on\nget a\nset a 1\nunsubscribe x y\nping";

    assertThat(piping(script, "-3", "--csv").out().lines())
        .containsExactly(
            "\"OK\"",
            "NULL",
            "\"OK\"",
            "\"unsubscribe\",\"x\",0",
            "\"unsubscribe\",\"y\",0",
            "\"PONG\"");
  }

  @Test
  void evalPartsKeysFromArgumentsAtTheComma() throws IOException {
    String file = Files.writeString(folder.resolve("a.lua"), "return {KEYS, ARGV}").toString();

    assertThat(cli("--json", "--eval", file, "k", "l", ",", "a", ",").out())
        .isEqualTo("[[\"k\",\"l\"],[\"a\",\",\"]]\n");
    cli("--eval", file + "x").isFailure(Exit.USAGE, "no such file");
  }

  @Test
  void pipeLoadsAndScanLists() {
    var input = new StringBuilder("*3\r\n$3\r\nSET\r\n$5\r\nother\r\n$1\r\nv\r\n");
    for (int i = 0; i < 5000; i++) {
      input.append("SET key:").append(i).append(" v\n");
    }

    Result loaded = piping(input + "INCR other", "--pipe");

    assertThat(loaded.out()).endsWith("errors: 1, replies: 5002\n");
    assertThat(loaded.err()).contains("not an integer");
    assertThat(loaded.exit()).isEqualTo(Exit.FAILED.code());
    assertThat(cli("--scan", "--pattern", "key:*9").out().lines().distinct()).hasSize(500);
  }

  @Test
  void pipeGivesUpOnInputThatEndsInsideACommand() {
    piping("*2\r\n$4\r\nECHO\r\n$999\r\nshort", "--pipe", "--pipe-timeout", "1")
        .isFailure(Exit.FAILED, "inside a command");
  }

  @Test
  void aScriptStopsAtACommandWhoseReplyIsLost() throws IOException {
    var running = CompletableFuture.supplyAsync(() -> piping("blpop list 0\nincr n"));
    await()
        .atMost(LocalNode.PATIENCE)
        .until(() -> node.call("INFO", "clients").text().contains("blocked_clients:1"));

    node.dropOtherClients();

    running.join().isFailure(Exit.UNREACHABLE, "may or may not have run");
    assertThat(node.call("GET", "n").isNil()).isTrue();
  }

  @Test
  void aHangUpIsAShutdownOnlyFromAServerThatHasAnswered() throws IOException {
    try (var mute = new ScriptedServer(Map.of());
        var obedient = new ScriptedServer(Map.of("PING", "+PONG\r\n"))) {
      run("", "-p", mute.port(), "shutdown").isFailure(Exit.UNREACHABLE, "--tls");
      assertThat(run("", "-p", obedient.port(), "shutdown")).isEqualTo(new Result(0, "", ""));
    }
  }

  @Test
  void aSentinelThatIsOutOfTouchLeadsToAnother() throws IOException {
    String ask = "SENTINEL GET-MASTER-ADDR-BY-NAME g";
    String peers = "SENTINEL SENTINELS g";
    try (var primary = new ScriptedServer(Map.of("ROLE", array("master"), "ping", "+PONG\r\n"));
        var wise =
            new ScriptedServer(Map.of(ask, array("127.0.0.1", primary.port()), peers, array()));
        var cutOff =
            new ScriptedServer(
                Map.of(
                    ask,
                    "*-1\r\n",
                    peers,
                    "*1\r\n" + array("ip", "127.0.0.1", "port", wise.port())));
        var alone = new ScriptedServer(Map.of(ask, "*-1\r\n", peers, array()))) {
      assertThat(run("", "-p", cutOff.port(), "--group", "g", "ping").out()).isEqualTo("PONG\n");
      run("", "-p", alone.port(), "--group", "g", "-t", "0.01", "ping")
          .isFailure(Exit.NO_QUORUM, "cannot name the primary of g");
    }
  }

  @Test
  void helpComesFromTheServer() {
    assertThat(cli("help", "@hyperloglog").out())
        .contains("PFADD key [element", "PFCOUNT key [key ...]")
        .doesNotContain("SET");
  }

  @Test
  void aPasswordMayComeFromAUriOrAFile() throws IOException {
    String encoded = URLEncoder.encode(LocalNode.PASSWORD, UTF_8);
    Path file = Files.writeString(folder.resolve("password"), LocalNode.PASSWORD + "\r\n");
    String uri = "redis://default:" + encoded + "@" + node.endpoint() + "/2";

    assertThat(run("", "-u", uri, "client", "info").out()).contains(" db=2 ");
    assertThat(run("", "-p", port(), "--pass-file", file.toString(), "ping").out())
        .isEqualTo("PONG\n");
  }

  @Test
  void failuresNameTheCauseAndNeverThePassword() {
    record Case(Result result, Exit exit, String cause) {}
    Stream.of(
            new Case(cli("-a", "sesame", "ping"), Exit.DENIED, "refused the password"),
            new Case(run("", "-p", port(), "-e", "ping"), Exit.DENIED, "NOAUTH"),
            new Case(run("", "-p", port(), "--scan"), Exit.DENIED, "needs a password"),
            new Case(cli("-s", folder + "/none", "ping"), Exit.UNREACHABLE, "cannot connect"),
            new Case(cli("--group", "g", "ping"), Exit.USAGE, "needs a sentinel"),
            new Case(cli("--cacert", folder + "/none", "ping"), Exit.USAGE, "TLS"),
            new Case(cli("--pasword=sesame", "ping"), Exit.USAGE, "unknown option --pasword"),
            new Case(cli("-u", "redis://:sesame@host:port", "ping"), Exit.USAGE, "-u takes"),
            new Case(cli("-u", "redis://:sesame%@host", "ping"), Exit.USAGE, "%25"),
            new Case(cli("-h", "redis://:sesame@host", "ping"), Exit.USAGE, "host alone"),
            new Case(cli("-p", "70000", "ping"), Exit.USAGE, "the port must be"),
            new Case(cli("--scan", "ping"), Exit.USAGE, "only one of"))
        .forEach(
            failure -> {
              failure.result().isFailure(failure.exit(), failure.cause());
              assertThat(failure.result().err()).doesNotContain("sesame");
            });
  }

  private static String array(String... words) {
    return "*"
        + words.length
        + "\r\n"
        + Stream.of(words).map(word -> "+" + word + "\r\n").collect(joining());
  }

  private static String port() {
    return String.valueOf(node.endpoint().port());
  }

  private static Result cli(String... arguments) {
    return piping("", arguments);
  }

  private static Result piping(String input, String... arguments) {
    Stream<String> signIn = Stream.of("-p", port(), "-a", LocalNode.PASSWORD);
    return run(input, Stream.concat(signIn, Stream.of(arguments)).toArray(String[]::new));
  }

  private static Result run(String input, String... arguments) {
    var out = new ByteArrayOutputStream();
    var err = new StringWriter();
    CommandLine parser = Redoubt.parser("cli").setErr(new PrintWriter(err, true));
    CliCommand command = parser.getSubcommands().get("cli").getCommand();
    command.memberTimeout = LocalNode.PATIENCE;
    command.streams =
        new Streams(new ByteArrayInputStream(input.getBytes(ISO_8859_1)), false, out, false);
    int exit =
        parser.execute(
            Stream.concat(Stream.of("cli"), Stream.of(arguments)).toArray(String[]::new));
    return new Result(exit, out.toString(ISO_8859_1), err.toString());
  }
}
