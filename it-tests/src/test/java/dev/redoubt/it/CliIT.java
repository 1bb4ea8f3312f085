package dev.redoubt.it;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Child;
import dev.redoubt.it.support.FreePorts;
import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Programs;
import dev.redoubt.it.support.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class CliIT {
  private static final String COMMANDS =
      """
      debug protocol double
      debug protocol null
      debug protocol set
      debug protocol map
      debug protocol push
      debug protocol verbatim
      debug protocol true
      nosuch "a\\"b"
      echo "é\\x00\\xff\\n\\x1b\\a\\"\\\\\\x7f"
      smembers none
      hgetall none
      eval "local t = {} for i = 1, 11 do t[i] = {i, {i}, {}} end return t" 0
      eval "return {{err='x y'}, {ok='fine'}, false, {map={a={{1, 2}}}}, {map={a={map={b=1}}}}}" 0
      2 ping
      """;

  @RegisterExtension final Processes processes = new Processes();

  @Test
  void itFollowsAGroupPastAFrozenPrimaryAndTheSentinelThatItWasGiven() {
    Group group = processes.group(1);

    Server sentinel = group.sentinels().getFirst();
    Server first = group.primary();
    Server second = group.replicas().getFirst();
    Child stranger = cli(sentinel.port(), "--group", "other", "ping");
    Child counter =
        cli(
            sentinel.port(),
            "--group",
            Group.NAME,
            "-n",
            "1",
            "-r",
            "-1",
            "-i",
            "0.02",
            "incr",
            "n");
    Child listener = cli(sentinel.port(), "--group", Group.NAME, "subscribe", "news");
    counter.awaitOutput("3\n");
    listener.awaitOutput("news");
    assertThat(stranger.awaitExit()).isEqualTo(5);
    assertThat(stranger.output()).contains("no group named 'other'").hasLineCount(1);

    sentinel.kill();
    first.signal("STOP");
    group.setDownAfter(Duration.ofMillis(500));

    counter.awaitOutput("may or may not have run");
    eventually("it counts on").until(() -> counter.output().matches("(?s).*run\n\\d+\n.*"));
    assertThat(counter.output().lines().filter(line -> line.matches("\\d+")).map(Long::valueOf))
        .isSorted()
        .doesNotHaveDuplicates();
    eventually("it subscribes again")
        .until(() -> second.call("PUBLISH", "news", "hi").number() > 0);
    listener.awaitOutput("hi\n");
  }

  @Test
  void aCommandLoadsNoLibraryThatIsSlowToStart(@TempDir Path folder) throws IOException {
    Server node = processes.quickNode();
    Path log = folder.resolve("classes");

    Child ping =
        processes.run(
            "env",
            "JDK_JAVA_OPTIONS=-Xlog:class+init:file=" + log,
            Programs.redoubt(),
            "cli",
            "-p",
            String.valueOf(node.port()),
            "ping");

    assertThat(ping.awaitExit()).isZero();
    assertThat(ping.output()).endsWith("PONG\n");
    assertThat(Files.readAllLines(log))
        .anyMatch(line -> line.contains("Initializing 'dev/redoubt/cli/shell/Session'"))
        .noneMatch(
            line -> line.matches(".*Initializing '(org/jline|io/(netty|grpc|micronaut)|ch/qos).*"));
  }

  @Test
  void aRefusedConnectionGetsOneLine() {
    Child ping = cli(FreePorts.next(), "ping");

    assertThat(ping.awaitExit()).isEqualTo(3);
    assertThat(ping.output()).contains("Connection refused").hasLineCount(1);
  }

  @Test
  @NeedsPeers
  void repliesLookAsInRedisCli(@TempDir Path folder) throws IOException {
    Server redis = processes.redis("--enable-debug-command", "yes");
    String input = Files.writeString(folder.resolve("commands"), COMMANDS).toString();
    for (String options : List.of("-3 --no-raw", "-3 --raw", "-3 --csv")) {
      String arguments = " -p " + redis.port() + " " + options + " < \"$1\" | od -c";
      Child theirs =
          processes.run("sh", "-c", "\"$0\"" + arguments, Programs.peer("redis-cli"), input);
      Child ours = processes.run("sh", "-c", "\"$0\" cli" + arguments, Programs.redoubt(), input);
      theirs.awaitExit();
      ours.awaitExit();

      assertThat(ours.output()).as(options).contains("G").isEqualTo(theirs.output());
    }
  }

  private Child cli(int port, String... arguments) {
    Stream<String> program = Stream.of(Programs.redoubt(), "cli", "-p", String.valueOf(port));
    return processes.run(Stream.concat(program, Stream.of(arguments)).toArray(String[]::new));
  }
}
