package dev.redoubt.it.failover;

import static dev.redoubt.it.failover.Faults.assertUndisturbed;
import static dev.redoubt.it.failover.Faults.awaitSuccessorOf;
import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.redoubt.it.support.Child;
import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Layout;
import dev.redoubt.it.support.Patience;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.it.support.Shell;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Delays and jumps in time, none of which is a death. */
final class SlownessFaultsIT {
  private static final Duration DOWN_AFTER = Duration.ofSeconds(2);
  private static final Duration STALL = DOWN_AFTER.multipliedBy(2);

  /** A sentinel hears from a node, and looks at what it has heard, twice in this time. */
  private static final Duration HEARTBEATS = Duration.ofMillis(250);

  /** Every process has read the offset of its clock anew by then. */
  private static final Duration OFFSET_LIFE = Duration.ofSeconds(1);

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
        processes
            .layout()
            .replicas(1)
            .nodeOptions("--appendonly", "yes", "--appendfsync", "always");
    if (hasFaketime()) {
      layout.environment(
          Map.of(
              "LD_PRELOAD",
              FAKETIME,
              "FAKETIME_TIMESTAMP_FILE",
              clockOffset.toString(),
              "FAKETIME_CACHE_DURATION",
              "" + OFFSET_LIFE.toSeconds(),
              "FAKETIME_DONT_FAKE_MONOTONIC",
              "1",
              "FAKETIME_FORCE_MONOTONIC_FIX",
              "0",
              "NO_FAKE_STAT",
              "1"));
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
    withShortTimeouts(
        () -> eventually("they wake without a doubt").untilAsserted(this::pauseTheSentinels));
    assertThat(group.epoch()).isEqualTo(epoch);

    primary.restart();
    awaitSuccessorOf(primary, group);
    ledger.assertIntact();
  }

  /** A stall of the machine may raise a doubt in one attempt, but a fault would in each. */
  private void pauseTheSentinels() {
    ledger.write();
    awaitCalm(Duration.ZERO);
    List<String> before = group.doubts();

    Faults.whileFrozen(
        group.sentinels(),
        () ->
            eventually("writes go on without sentinels")
                .during(PAUSE)
                .until(() -> !primary.call("INCR", "ticks").isError()));
    awaitCalm(HEARTBEATS);

    assertThat(group.doubts()).isEqualTo(before);
  }

  @Test
  void fault14TheWallClockJumps() {
    assumeTrue(hasFaketime(), "needs libfaketime");
    List<String> doubts = group.doubts();
    for (int days : List.of(+1, -1)) {
      Shell.run(
          "echo \"$2\" >\"$1.new\"; mv \"$1.new\" \"$1\"",
          "" + clockOffset,
          "%+dd".formatted(days));
      eventually("the clock jumps").until(() -> daysAhead(primary) == days);
      // A day is longer than even a patient group's timeouts.
      assertUndisturbed(group, OFFSET_LIFE);
      assertThat(group.doubts()).isEqualTo(doubts);
    }
    withShortTimeouts(() -> awaitCalm(DOWN_AFTER.plus(OFFSET_LIFE)));

    assertThat(group.epoch()).isEqualTo(epoch);
    Faults.failOver(group);
    ledger.assertIntact();
  }

  @Test
  void fault17AScriptRunsForSeconds() {
    withShortTimeouts(() -> eventually("a script goes undoubted").untilAsserted(this::runAScript));
    ledger.assertIntact();
    assertThat(group.epoch()).isEqualTo(epoch);
  }

  /**
   * Sentinels give a script up after half a minute, so an attempt that finds no calm ends sooner.
   */
  private void runAScript() {
    var reply = inBackground(() -> primary.call("EVAL", "while true do end", "0"));
    try {
      awaitCalm(STALL, Duration.ofSeconds(15));
    } finally {
      primary.insist("SCRIPT", "KILL");
    }
    assertThat(reply.join().text()).contains("killed");
  }

  @Test
  void fault17FsyncStalls() {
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
            "inject=" + calls + ":delay_enter=" + Patience.NEVER.toSeconds() + "s");
    tracer.awaitOutput("attached");
    withShortTimeouts(
        () -> {
          var reply = inBackground(() -> primary.insist("SET", "patient", "1"));
          try {
            tracer.awaitOutput("sync(");
            awaitCalm(STALL);
            assertThat(reply).isNotDone();
          } finally {
            tracer.stop();
          }
          assertThat(reply.join().text()).isEqualTo("OK");
        });
    ledger.assertIntact();
    assertThat(group.epoch()).isEqualTo(epoch);
  }

  /** The quorum is out of reach meanwhile, so a stall of the machine causes no failover. */
  private static void withShortTimeouts(Runnable action) {
    int sentinels = group.sentinels().size();
    group.setQuorum(sentinels + 1);
    group.setDownAfter(DOWN_AFTER);
    group.setInSyncTimeout(DOWN_AFTER.dividedBy(2));
    try {
      action.run();
    } finally {
      group.setInSyncTimeout(Patience.NEVER);
      group.setDownAfter(Patience.NEVER);
      group.setQuorum(sentinels / 2 + 1);
    }
  }

  /** Awaits so long a stretch with no doubt, which never comes while a fault passes for a death. */
  private static void awaitCalm(Duration stretch) {
    awaitCalm(stretch, Patience.TIMEOUT);
  }

  private static void awaitCalm(Duration stretch, Duration patience) {
    var known = new AtomicReference<>(group.doubts());
    eventually("no node is doubted")
        .pollInterval(Duration.ofMillis(125))
        .during(stretch)
        .atMost(patience)
        .untilAsserted(
            () -> {
              List<String> doubts = group.doubts();
              assertThat(doubts).isEqualTo(known.getAndSet(doubts));
              group.assertWholeToSentinels();
            });
  }

  private static CompletableFuture<RespValue> inBackground(Supplier<RespValue> call) {
    return CompletableFuture.supplyAsync(call, Thread.ofPlatform().daemon()::start);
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
