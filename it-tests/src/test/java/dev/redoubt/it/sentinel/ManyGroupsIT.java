package dev.redoubt.it.sentinel;

import static dev.redoubt.it.sentinel.InProcess.awaitField;
import static dev.redoubt.it.sentinel.InProcess.call;
import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.sentinel.Sentinel;
import dev.redoubt.server.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Three sentinels that watch five groups. */
@EnabledOnOs(OS.LINUX)
final class ManyGroupsIT {
  private record Pair(String name, Node primary, Node replica) {}

  private static final List<Pair> groups = new ArrayList<>();
  private static final List<Sentinel> sentinels = new ArrayList<>();

  @TempDir static Path folder;
  private static InProcess members;

  @BeforeAll
  static void start() throws IOException {
    members = new InProcess(folder);
    var lines = new ArrayList<String>();
    for (int i = 0; i < 5; i++) {
      Node primary = members.node();
      groups.add(new Pair("group" + i, primary, members.replicaOf(primary)));
      lines.addAll(InProcess.monitor("group" + i, primary, 2));
    }
    for (int i = 0; i < 3; i++) {
      sentinels.add(members.sentinel(lines));
    }
    groups.forEach(ManyGroupsIT::awaitReady);
  }

  @AfterAll
  static void stop() {
    members.close();
  }

  @Test
  void eachSentinelHasOneConnectionFromEachOther() {
    for (Sentinel sentinel : sentinels) {
      eventually("the groups share connections")
          .untilAsserted(() -> assertThat(connectionsTo(controlPort(sentinel))).isEqualTo(2));
    }
  }

  @Test
  void oneGroupFailsOverWhileAnotherCannotSaveItsState() throws IOException {
    Pair stalled = groups.get(0);
    Pair crashed = groups.get(1);
    sentinels.forEach(sentinel -> stallWrites(sentinel, stalled));
    eventually("a write").until(() -> !call(crashed.primary().port(), "SET k kept").isError());

    stalled.primary().close();
    for (Sentinel sentinel : sentinels) {
      eventually("the stalled group has lost its primary")
          .until(() -> InProcess.fields(sentinel, stalled.name()).get("flags").contains("s_down"));
    }
    crashed.primary().close();

    eventually("the replica takes writes")
        .until(() -> call(crashed.replica().port(), "APPEND k !").number() > "kept".length());
    for (Sentinel sentinel : sentinels) {
      awaitField(sentinel, crashed.name(), "port", crashed.replica().port());
    }
    for (Pair other : groups.subList(2, groups.size())) {
      awaitReady(other);
      sentinels.forEach(sentinel -> awaitField(sentinel, other.name(), "epoch", 1));
    }
    assertThat(call(stalled.replica().port(), "SET k v").isError())
        .as("a promotion that no sentinel has saved is not carried out")
        .isTrue();
  }

  private static void awaitReady(Pair group) {
    for (Sentinel sentinel : sentinels) {
      awaitField(sentinel, group.name(), "num-other-sentinels", 2);
      awaitField(sentinel, group.name(), "failover-outlook", "ready");
    }
  }

  /** The next write waits at a pipe that nobody reads. */
  private static void stallWrites(Sentinel sentinel, Pair group) {
    Path draft = folder.resolve("redoubt-sentinel-" + sentinel.port(), group.name() + ".state.new");
    eventually("no write is under way")
        .until(() -> new ProcessBuilder("mkfifo", draft.toString()).start().waitFor() == 0);
  }

  private static int controlPort(Sentinel sentinel) {
    String info = call(sentinel.port(), "INFO server").text();
    return Integer.parseInt(info.replaceAll("(?s).*\\ncontrol_port:(\\d+).*", "$1"));
  }

  private static long connectionsTo(int port) throws IOException {
    String established = " *\\d+: \\w+:%04X \\w+:\\w+ 01 .*".formatted(port);
    long count = 0;
    for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
      try (Stream<String> rows = Files.exists(table) ? Files.lines(table) : Stream.empty()) {
        count += rows.filter(row -> row.matches(established)).count();
      }
    }
    return count;
  }
}
