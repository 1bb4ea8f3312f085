package dev.redoubt.it.failover;

import static dev.redoubt.it.failover.Faults.fullSyncsBy;
import static dev.redoubt.it.support.Patience.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.io.CharStreams;
import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Patience;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.it.support.Shell;
import dev.redoubt.protocol.resp.RespClient;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Full syncs that have far more written behind them than the backlog holds. */
final class FullSyncIT {
  private static final int MEGABYTE = 1 << 20;
  private static final int KEYS = 1_000;
  private static final int PIPELINE = 20;
  private static final String VALUE = noise(16 * 1024);
  private static final String HUGE_VALUE = noise(4 * MEGABYTE);

  @RegisterExtension static final Processes processes = new Processes();
  private static Group group;
  private static Server primary;

  @BeforeAll
  static void startGroup() {
    group =
        processes
            .layout()
            .replicas(1)
            .sentinels(1)
            .nodeOptions("--repl-backlog-size", "1mb", "--save", "")
            .start();
    primary = group.primary();
    overwriteEverything();
  }

  @Test
  void fault15ASyncUnderHeavyWritesFinishesOnce() {
    Server replica = group.replicas().getFirst();
    Ledger ledger = new Ledger(group);
    replica.kill();
    Faults.writeWithoutTheDead(group, ledger);
    // This also shows that a removal would not escape the tests that allow none.
    eventually("the sentinels log its removal").until(() -> !group.removals().isEmpty());
    long fullSyncs = fullSyncsBy(List.of(primary));
    long loads = snapshotsLoadedBy(replica);

    var rejoined =
        CompletableFuture.runAsync(
            () -> {
              Faults.restartEmpty(replica);
              group.awaitWhole();
            });
    while (!rejoined.isDone()) {
      overwriteEverything();
    }
    rejoined.join();

    overwriteEverything();
    ledger.assertIntact();
    assertThat(replica.call("DBSIZE")).isEqualTo(primary.insist("DBSIZE"));
    assertThat(replica.call("GET", "huge").text().equals(HUGE_VALUE)).isTrue();
    assertThat(snapshotsLoadedBy(replica)).isEqualTo(loads + 1);
    assertThat(fullSyncsBy(List.of(primary))).isEqualTo(fullSyncs + 1);
  }

  @Test
  void fault15AStalledSyncLeavesThePrimarysMemoryBounded() throws IOException {
    try (RespClient stalled = primary.connect()) {
      stalled.call("REPLCONF", "capa", "eof");
      assertThat(stalled.call("PSYNC", "?", "-1").text()).startsWith("FULLRESYNC");
      overwriteEverything();
      long before = residentBytes();
      long written = 0;
      while (written < 200L * MEGABYTE) {
        written += overwriteEverything();
      }
      assertThat(primary.call("INFO", "replication").text()).contains("state=send_bulk");
      assertThat(residentBytes() - before).isLessThan(written / 3);
    }
  }

  @Test
  void fault15ASnapshotThatMustBeMeasuredWaitsOnDisk() throws IOException {
    assumeTrue(OS.LINUX.isCurrentOs(), "needs /proc");
    String spooled = "ls -l /proc/%d/fd | grep /snapshot-".formatted(primary.pid());
    try (Socket replica = new Socket(InetAddress.getLoopbackAddress(), primary.port())) {
      replica.setSoTimeout((int) Patience.TIMEOUT.toMillis());
      replica.getOutputStream().write("SYNC\r\n".getBytes(ISO_8859_1));
      var in = new BufferedReader(new InputStreamReader(replica.getInputStream(), ISO_8859_1));
      String header = in.lines().filter(line -> !line.isEmpty()).findFirst().orElseThrow();
      assertThat(Shell.succeeds(spooled)).isTrue();

      long length = Long.parseLong(header.substring(1));
      assertThat(length).isGreaterThan((long) KEYS * VALUE.length() / 2);
      CharStreams.skipFully(in, length - Long.BYTES - 1);
      assertThat(in.read()).as("the end of an RDB file, before its checksum").isEqualTo(0xff);
      eventually("the file is gone").until(() -> !Shell.succeeds(spooled));
    }
  }

  /** Returns how many bytes that took. */
  private static long overwriteEverything() {
    Patience.uninterrupted(FullSyncIT::overwrite);
    return HUGE_VALUE.length() + (long) KEYS * VALUE.length();
  }

  private static void overwrite() throws IOException {
    try (RespClient client = primary.connect()) {
      assertThat(client.call("SET", "huge", HUGE_VALUE).text()).isEqualTo("OK");
      for (int first = 0; first < KEYS; first += PIPELINE) {
        for (int i = 0; i < PIPELINE; i++) {
          client.send("SET", "key:" + (first + i), VALUE);
        }
        for (int i = 0; i < PIPELINE; i++) {
          assertThat(client.receive().text()).isEqualTo("OK");
        }
      }
    }
  }

  private static long snapshotsLoadedBy(Server replica) {
    return replica.output().lines().filter(line -> line.contains("Loaded the snapshot")).count();
  }

  private static long residentBytes() {
    return Long.parseLong(primary.info("used_memory_rss"));
  }

  /** Text that does not shrink in a snapshot. */
  private static String noise(int length) {
    byte[] bytes = new byte[length / 2];
    new Random(length).nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
