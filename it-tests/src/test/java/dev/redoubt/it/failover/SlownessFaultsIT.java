package dev.redoubt.it.failover;

import static dev.redoubt.it.failover.Faults.assertUndisturbed;
import static dev.redoubt.it.failover.Faults.awaitSuccessorOf;
import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.redoubt.it.support.Child;
import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Layout;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.it.support.Shell;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Delays and jumps in time, none of which is a death. */
final class SlownessFaultsIT {
  private static final Duration STALL = Faults.TIMEOUTS.multipliedBy(2);
  private static final Duration PAUSE =
      Duration.ofSeconds(Long.getLong("pause.seconds", STALL.toSeconds()));
  private static final String FAKETIME = "/usr/$LIB/faketime/libfaketimeMT.so.1";

  @RegisterExtension static final Processes processes = new Processes();
  private static Group group;
  private static Ledger ledger;
  private Server primary;
  private long epoch;

  /** How far the wall clock of every process is from the truth. */
  private static Path clockOffset;

  @BeforeAll
  static void startGroup(@TempDir Path folder) throws IOException {
    clockOffset = Files.writeString(folder.resolve("offset"), "+0");
    Layout layout =
        Faults.withTimeouts(processes)
            .replicas(1)
            .nodeOptions("--appendonly", "yes", "--appendfsync", "always");
    if (hasFaketime()) {
      layout.environment(
          Map.of(
              "LD_PRELOAD", FAKETIME,
              "FAKETIME_TIMESTAMP_FILE", clockOffset.toString(),
              "FAKETIME_CACHE_DURATION", "1",
              "FAKETIME_DONT_FAKE_MONOTONIC", "1",
              "FAKETIME_FORCE_MONOTONIC_FIX", "0",
              "NO_FAKE_STAT", "1"));
    }
    group = layout.start();
    ledger = new Ledger(group);
  }

  @BeforeEach
  void awaitWholeGroup() {
    group.awaitWhole();
    primary = group.primary();
    epoch = group.epoch();
  }

  @Test
  void fault14TheSentinelsArePausedAndWakeToAHealthyGroup() {
    Faults.whileFrozen(
        group.sentinels(),
        () ->
            eventually("writes go on without sentinels")
                .during(PAUSE)
                .until(() -> !primary.call("INCR", "ticks").isError()));
    assertUndisturbed(group, Duration.ofSeconds(1));
    assertThat(group.epoch()).isEqualTo(epoch);

    primary.restart();
    awaitSuccessorOf(primary, group);
    ledger.assertIntact();
  }

  @Test
  void fault14TheWallClockJumps() {
    assumeTrue(hasFaketime(), "needs libfaketime");
    for (int days : List.of(+1, -1)) {
      Shell.run(
          "echo \"$2\" >\"$1.new\"; mv \"$1.new\" \"$1\"",
          "" + clockOffset,
          "%+dd".formatted(days));
      eventually("the clock jumps").until(() -> daysAhead(primary) == days);
      assertUndisturbed(group, Faults.TIMEOUTS);
    }
    assertThat(group.epoch()).isEqualTo(epoch);
    Faults.failOver(group);
    ledger.assertIntact();
  }

  @Test
  void fault17AScriptRunsForSeconds() throws IOException {
    try (RespClient client = primary.connect()) {
      client.send("EVAL", "while true do end", "0");
      client.flush();
      assertUndisturbed(group, STALL);
      eventually("the script is killed").until(() -> !primary.call("SCRIPT", "KILL").isError());
      assertThat(client.receive().text()).contains("killed");
    }
    ledger.assertIntact();
    assertThat(group.epoch()).isEqualTo(epoch);
  }

  @Test
  void fault17FsyncStalls() throws IOException {
    assumeTrue(Shell.succeeds("strace -V && [ \"$(id -u)\" = 0 ]"), "needs strace, as root");
    String calls = "fsync,fdatasync";
    Child tracer =
        processes.run(
            "strace",
            "-f",
            "-p",
            "" + primary.pid(),
            "-e",
            "trace=" + calls,
            "-e",
            "signal=none",
            "-e",
            "inject=" + calls + ":delay_enter=" + STALL.toSeconds() + "s:when=1");
    tracer.awaitOutput("attached");
    try (RespClient client = primary.connect()) {
      assertThat(client.call("SET", "patient", "1").text()).isEqualTo("OK");
    }
    tracer.awaitOutput("(DELAYED)");
    tracer.stop();
    ledger.assertIntact();
    assertThat(group.epoch()).isEqualTo(epoch);
  }

  private static boolean hasFaketime() {
    return Shell.succeeds("ls /usr/lib/*/faketime");
  }

  private static long daysAhead(Server node) {
    long seconds =
        node.call("TIME").elements().getFirst().number() - Instant.now().getEpochSecond();
    return Math.round((double) seconds / Duration.ofDays(1).toSeconds());
  }
}
