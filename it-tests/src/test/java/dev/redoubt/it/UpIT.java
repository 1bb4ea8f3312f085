package dev.redoubt.it;

import static dev.redoubt.it.sentinel.InProcess.call;
import static dev.redoubt.it.support.Patience.NEVER_MILLIS;
import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.redoubt.cli.connect.Exit;
import dev.redoubt.it.support.Child;
import dev.redoubt.it.support.FreePorts;
import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Host;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Programs;
import dev.redoubt.it.support.Server;
import dev.redoubt.it.support.Web;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class UpIT {
  private static final int PORTS = 6;

  @RegisterExtension final Processes processes = new Processes();

  @TempDir private Path dataHome;

  private final int port = FreePorts.nextRun(PORTS);
  private final int sentinelPort = port + PORTS / 2;

  @Test
  void itShowsAFailoverKeepsItsDataAndTakesItsChildrenAlong() throws IOException {
    Child up = readyGroup();
    assertThat(tool("cli", "--group=mymaster", "set", "greeting", "hello")).isEqualTo("OK\n");
    var dashboard =
        new Web(Server.HOST, Integer.parseInt(find(up.output(), "http://127.0.0.1:(\\d+)/")));
    assertThat(dashboard.get("/").body()).contains("<title>Redoubt</title>");
    assertShowsTheCrashThatItSuggests(up);
    List<ProcessHandle> members = ProcessHandle.of(up.pid()).orElseThrow().children().toList();
    up.stop();
    assertThat(members).hasSize(PORTS).noneMatch(ProcessHandle::isAlive);
    awaitAllPorts();

    Files.move(
        dataHome.resolve("redoubt/up-" + port + "-" + sentinelPort), dataHome.resolve("kept"));
    Child again = readyGroup("--dir", "kept");
    awaitGreetingAt(advertisedPort(again));
    int heir = advertisedPort(again) == port ? port + 1 : port;
    tool("failover", "--to=" + Server.HOST + ":" + heir);
    assertThat(tool("status")).containsPattern(":" + heir + " +primary");
    assertThat(tool("cli", "--group=mymaster", "get", "greeting")).isEqualTo("hello\n");
    again.kill();
    awaitAllPorts();
    assertThat(dataHome.resolve("kept/node-" + port + "/node.log")).isNotEmptyFile();
  }

  @Test
  void namesAPortThatIsTaken() throws IOException {
    try (var taken = new ServerSocket(port + 4)) {
      Child up = up(List.of());
      assertThat(up.awaitExit()).isOne();
      assertThat(up.output())
          .hasLineCount(1)
          .contains("port " + taken.getLocalPort(), "--sentinel-port");
    }
  }

  private void assertShowsTheCrashThatItSuggests(Child up) {
    int seen = up.output().length();
    ProcessHandle.of(Long.parseLong(find(up.output(), "kill -9 (\\d+)")))
        .orElseThrow()
        .destroyForcibly();
    Callable<String> news = () -> up.output().substring(seen);
    String promotion = ":(?!" + advertisedPort(up) + ")(\\d+) is now primary";
    String shown =
        eventually("it shows the promotion").until(news, Pattern.compile(promotion).asPredicate());
    int promoted = Integer.parseInt(find(shown, promotion));
    awaitGreetingAt(promoted);
    eventually("it shows the return")
        .until(news, text -> text.contains(advertisedPort(up) + " is now replica of"));
  }

  /** Its timeouts are the defaults, so a slow machine may fail it over until they are raised. */
  private Child readyGroup(String... options) {
    Child up = up(List.of("JDK_JAVA_OPTIONS=" + Programs.QUICK_JVM), options);
    up.awaitOutput("Ready.");
    for (int i = 0; i < PORTS / 2; i++) {
      order(port + i, "CONFIG SET in-sync-timeout-milliseconds " + NEVER_MILLIS);
      order(sentinelPort + i, "SENTINEL SET mymaster down-after-milliseconds " + NEVER_MILLIS);
    }
    int primary = advertisedPort(up);
    eventually("the advertised node leads, with both replicas in sync")
        .until(
            () -> {
              Map<String, String> view =
                  Group.fields(call(sentinelPort, "SENTINEL MASTER mymaster"));
              if (!view.get("port").equals("" + primary)) {
                call(sentinelPort, "SENTINEL FAILOVER mymaster TO " + Server.HOST + " " + primary);
                return false;
              }
              return view.get("failover-outlook").equals("ready")
                  && view.get("num-in-sync").equals("2");
            });
    return up;
  }

  private Child up(List<String> variables, String... options) {
    List<String> command =
        Lists.newArrayList("env", "-C", "" + dataHome, "XDG_DATA_HOME=" + dataHome);
    command.addAll(variables);
    command.addAll(
        List.of(Programs.redoubt(), "up", "--port=" + port, "--sentinel-port=" + sentinelPort));
    command.addAll(List.of(options));
    return processes.run(command.toArray(String[]::new));
  }

  /** Runs a tool that must succeed, and that starts from the first sentinel. */
  private String tool(String name, String... arguments) {
    List<String> command = Lists.newArrayList(Programs.redoubt(), name, "-p", "" + sentinelPort);
    command.addAll(List.of(arguments));
    // On a slow machine sentinels lose their leader, and tools their patience.
    Set<Integer> passing = Set.of(Exit.NO_QUORUM.code(), Exit.UNREACHABLE.code());
    Child tool =
        eventually("the group is in touch")
            .until(
                () -> processes.run(command.toArray(String[]::new)),
                run -> !passing.contains(run.awaitExit()));
    assertThat(tool.awaitExit()).isZero();
    return tool.output();
  }

  private void awaitAllPorts() {
    IntStream.range(port, port + PORTS)
        .forEach(each -> FreePorts.awaitRelease(Host.LOOPBACK, each));
  }

  private static void awaitGreetingAt(int node) {
    eventually("it greets").until(() -> call(node, "GET greeting").text(), "hello"::equals);
  }

  private static void order(int member, String command) {
    eventually(command).until(() -> !call(member, command).isError());
  }

  private static int advertisedPort(Child up) {
    return Integer.parseInt(find(up.output(), "Connect: +redis-cli -p (\\d+)"));
  }

  private static String find(String output, String regex) {
    Matcher matcher = Pattern.compile(regex).matcher(output);
    assertThat(matcher.find()).as("the output has %s", regex).isTrue();
    return matcher.group(1);
  }
}
