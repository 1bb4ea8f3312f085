package dev.redoubt.server.disk;

import static dev.redoubt.server.Patience.eventually;
import static dev.redoubt.server.disk.Folders.awaitInfo;
import static dev.redoubt.server.disk.Folders.find;
import static dev.redoubt.server.disk.Folders.increment;
import static dev.redoubt.server.disk.Folders.resp;
import static dev.redoubt.server.disk.Folders.run;
import static dev.redoubt.server.disk.Folders.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a loss of power leaves, a node starts on it by itself. */
class PowerLossTest {
  private record PowerLoss(long acknowledged, Map<Path, byte[]> files) {}

  private static final long SEED = Long.getLong("seed", 1);

  private final FaultyDrive drive = new FaultyDrive();
  private final AtomicLong acknowledged = new AtomicLong();
  private final List<PowerLoss> losses = new ArrayList<>();

  @TempDir Path dir;
  @TempDir Path elsewhere;

  @Test
  void underAlwaysNoAcknowledgedWriteIsLost() throws IOException {
    losePowerAfterEachChange();
    try (TestNode node = start(drive, dir, "--appendfsync", "always")) {
      for (int i = 1; i <= 12; i++) {
        write(node);
        if (i % 3 == 0) {
          node.ask(i % 2 == 0 ? "BGSAVE" : "BGREWRITEAOF");
        }
      }
    }
    assertEachLossKeepsWhatWasAcknowledged();
  }

  @Test
  void turningTheLogOffAndOnNeverLeavesAChoiceToMake() throws IOException {
    try (TestNode node = start(drive, dir, "--appendfsync", "always")) {
      write(node);
      losePowerAfterEachChange();
      node.ask("CONFIG SET appendonly no");
      eventually(
          () ->
              assertThat(increment(dir))
                  .content()
                  .contains("complete=no repl-stream-db=0 repl-id"));
      node.ask("SAVE");
      node.ask("CONFIG SET appendonly yes");
      awaitInfo(node, "aof_rewrites:1");
      write(node);
    }
    assertEachLossKeepsWhatWasAcknowledged();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 5})
  void aGapAsARewriteSwitchesFilesEndsTheLog(int tornBytes) throws IOException {
    copyDuringRewrite("aof|rdb", _ -> {});
    cutFirstIncrement(tornBytes);

    assertThatThrownBy(() -> start(elsewhere, "--aof-load-truncated", "no"))
        .hasMessageContaining("aof-load-truncated is no");
    assertThat(run(elsewhere, "SELECT 1", "RPUSH l z", "LRANGE l 0 -1")).isEqualTo("[a, z]");
    assertThat(run(elsewhere, "SELECT 1", "LRANGE l 0 -1")).isEqualTo("[a, z]");
  }

  @Test
  void withNoGapBothFilesLoad() throws IOException {
    copyDuringRewrite("aof|rdb", _ -> {});
    assertThat(run(elsewhere, "SELECT 1", "LRANGE l 0 -1")).isEqualTo("[a, b, c]");
  }

  @Test
  void aBaseThatIsListedBeforeTheOldFileIsSyncedLeavesNoGap() throws IOException {
    copyDuringRewrite("aof", node -> awaitInfo(node, "aof_rewrites:1"));
    assertThat(run(elsewhere, "SELECT 1", "LRANGE l 0 -1")).isEqualTo("[a, b, c]");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 5})
  void aGapInAFileThatHadBeenSyncedIsDamage(int tornBytes) throws IOException {
    copyDuringRewrite("rdb", node -> awaitInfo(node, "aof_pending_bio_fsync:0"));
    cutFirstIncrement(tornBytes);
    assertThatThrownBy(() -> start(elsewhere)).hasMessageContaining(".incr.aof, at offset");
  }

  /** The first increment gets a and b, and the second c. */
  private void copyDuringRewrite(String stalledEndings, Consumer<TestNode> beforeC)
      throws IOException {
    try (TestNode node = start(drive, dir)) {
      List.of("SELECT 1", "RPUSH l a", "RPUSH l b").forEach(node::ask);
      drive.stalls = file -> file.toString().matches(".*(" + stalledEndings + ")");
      drive.syncsMayEnd = new CountDownLatch(1);
      try {
        node.ask("BGREWRITEAOF");
        eventually(() -> assertThat(find(dir, ".base.rdb")).isNotEmpty());
        beforeC.accept(node);
        node.ask("RPUSH l c");
        Path copy = Files.createDirectory(elsewhere.resolve("appendonlydir"));
        for (Path file : find(dir.resolve("appendonlydir"), "")) {
          if (Files.isRegularFile(file)) {
            Files.copy(file, copy.resolve(file.getFileName()));
          }
        }
      } finally {
        drive.syncsMayEnd.countDown();
      }
    }
  }

  private void cutFirstIncrement(int tornBytes) throws IOException {
    Path first = find(elsewhere, ".incr.aof").getFirst();
    String log = Files.readString(first);
    Files.writeString(first, log.substring(0, log.indexOf(resp("RPUSH l b")) + tornBytes));
  }

  private void losePowerAfterEachChange() {
    Random random = new Random(SEED);
    drive.afterChange =
        () -> losses.add(new PowerLoss(acknowledged.get(), drive.afterPowerLoss(random)));
  }

  private void write(TestNode node) {
    node.call("EVAL", "redis.call('incr', 'a') redis.call('incr', 'b')", "0");
    acknowledged.incrementAndGet();
  }

  private void assertEachLossKeepsWhatWasAcknowledged() throws IOException {
    for (int i = 0; i < losses.size(); i++) {
      Path folder = Files.createDirectory(elsewhere.resolve("loss" + i));
      for (Map.Entry<Path, byte[]> file : losses.get(i).files.entrySet()) {
        Path copy = folder.resolve(dir.relativize(file.getKey()));
        Files.createDirectories(copy.getParent());
        Files.write(copy, file.getValue());
      }
      try (TestNode node = start(new FaultyDrive(), folder, "--save", "", "--appendonly", "yes")) {
        String a = node.ask("INCRBY a 0");
        assertThat(Long.parseLong(a))
            .as("seed %d, loss %d", SEED, i)
            .isGreaterThanOrEqualTo(losses.get(i).acknowledged);
        assertThat(node.ask("INCRBY b 0")).isEqualTo(a);
      }
    }
  }
}
