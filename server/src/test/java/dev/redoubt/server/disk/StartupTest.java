package dev.redoubt.server.disk;

import static dev.redoubt.server.disk.Folders.aside;
import static dev.redoubt.server.disk.Folders.find;
import static dev.redoubt.server.disk.Folders.increment;
import static dev.redoubt.server.disk.Folders.resp;
import static dev.redoubt.server.disk.Folders.run;
import static dev.redoubt.server.disk.Folders.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.protocol.StartupException;
import dev.redoubt.server.BareEngine;
import dev.redoubt.server.TestNode;
import dev.redoubt.server.engine.Engine;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StartupTest {
  private static final List<String> LOG_OFF = List.of("--appendonly", "no");
  private static final List<String> LOG_ONLY = List.of("--save", "", "--appendonly", "yes");

  @TempDir Path dir;
  @TempDir Path elsewhere;

  @Test
  void theLogWinsOverTheSnapshot() throws IOException {
    run(dir, LOG_ONLY, "SET k saved", "SAVE", "SELECT 3", "SET k logged", "SWAPDB 0 3");
    assertThat(run(dir, "GET k")).isEqualTo("logged");
  }

  @Test
  void theLogStartsFromALoneSnapshot() throws IOException {
    run(dir, LOG_OFF, "SET k saved");
    run(dir, LOG_ONLY, "SET more logged");
    Files.delete(dir.resolve("dump.rdb"));
    assertThat(run(dir, "MGET k more")).isEqualTo("[saved, logged]");
  }

  @Test
  void withTheLogOffAnOldOneIsKeptAsideAndCannotWinLater() throws IOException {
    run(dir, LOG_ONLY, "SET k saved", "SAVE", "SET k logged");
    assertThat(run(dir, LOG_OFF, "GETSET k newest")).isEqualTo("saved");
    assertThat(run(dir, "GET k")).isEqualTo("newest");
    assertThat(run(aside(dir), "GET k")).isEqualTo("logged");
  }

  @Test
  void aLogThatWasTurnedOffGivesWayToTheNextSnapshot() throws IOException {
    run(dir, "SET k logged", "CONFIG SET appendonly no", "SET k saved");
    assertThat(run(dir, "GET k")).isEqualTo("saved");
  }

  @Test
  void aLogThatIsTurnedOnHoldsTheEarlierDataToo() throws IOException {
    run(dir, List.of("--save", ""), "SET k 1", "CONFIG SET appendonly yes", "INCR k", "INCR k");
    assertThat(run(dir, "GET k")).isEqualTo("3");
  }

  @ParameterizedTest
  @CsvSource({
    "dump.rdb, copy, copied, logged",
    "dump.rdb, log, logged, copied",
    "appendonly.aof, copy, copied, logged",
    "appendonly.aof, log, logged, copied"
  })
  void aCopiedFileBesideOurLogNeedsAChoice(String name, String choice, String loaded, String kept)
      throws IOException {
    run(elsewhere, "SET k copied");
    Files.writeString(elsewhere.resolve("appendonly.aof"), resp("SET k copied"));
    run(dir, "SET k logged");
    Files.copy(elsewhere.resolve(name), dir.resolve(name), StandardCopyOption.REPLACE_EXISTING);

    assertRefused("--restore-from copy", "--restore-from log", name);
    assertThat(run(dir, List.of("--restore-from", choice), "GET k")).isEqualTo(loaded);
    assertThat(run(dir, "GET k")).isEqualTo(loaded);
    assertThat(run(aside(dir), "GET k")).isEqualTo(kept);
  }

  @Test
  void anEarlierSnapshotOfOurOwnCountsAsACopy() throws IOException {
    run(dir, "SET k old");
    byte[] backup = Files.readAllBytes(dir.resolve("dump.rdb"));
    run(dir, "FLUSHALL");
    Files.write(dir.resolve("dump.rdb"), backup);
    assertRefused("--restore-from");
  }

  @Test
  void anOldSingleLogLoadsWithItsPreambleScriptsAndOldSpellings() throws IOException {
    run(elsewhere, "SET k saved");
    Path log = Files.copy(elsewhere.resolve("dump.rdb"), dir.resolve("appendonly.aof"));
    append(
        log,
        resp(
            "MULTI",
            "HMSET h f 1",
            "EVAL redis.pcall('lpop','k');redis.call('append','k','!') 0",
            "EXEC",
            "SET gone 1",
            "PEXPIREAT gone 1",
            "MULTI",
            "DEL k"));
    run(dir, "HINCRBY h f 1");
    assertThat(run(dir, "MGET k gone")).isEqualTo("[saved!, nil]");
    assertThat(run(dir, "HGET h f")).isEqualTo("2");
  }

  @Test
  void cutAtAnyByteALogLoadsAsAPrefixAndGoesOn() throws IOException {
    run(elsewhere, LOG_ONLY, "RPUSH l a", "MULTI", "RPUSH l b", "RPUSH l c", "EXEC", "RPUSH l d");
    String log = Files.readString(increment(elsewhere));
    run(dir, LOG_ONLY);
    // LogReaderTest tries every byte.
    for (int cut = 0; cut < log.length(); cut += 23) {
      String kept = log.substring(0, cut);
      Files.writeString(increment(dir), kept + "\0".repeat(cut % 2 * 100));
      run(dir, LOG_ONLY, "RPUSH l z");
      String expected =
          (kept.contains(resp("RPUSH l a")) ? "a, " : "")
              + (kept.contains(resp("EXEC")) ? "b, c, " : "")
              + (kept.contains(resp("RPUSH l d")) ? "d, " : "");
      assertThat(run(dir, LOG_ONLY, "LRANGE l 0 -1"))
          .as("cut at %d", cut)
          .isEqualTo("[" + expected + "z]");
    }
  }

  @Test
  void aTornTailStopsStartUpIfSoAsked() throws IOException {
    run(dir, "SET k 1");
    append(increment(dir), "*3\r\n$3\r\nSE");
    assertThatThrownBy(() -> start(dir, "--aof-load-truncated", "no"))
        .hasMessageContaining("aof-load-truncated is no");
  }

  @ParameterizedTest
  @ValueSource(strings = {"NOSUCH k", "LPUSH k v", "SELECT 99", "SET k", "garbage", "#redoubt 2 x"})
  void damageOrAFailingCommandStopsStartUpWithFileAndOffset(String bad) throws IOException {
    run(dir, "SET k 1");
    Path log = increment(dir);
    append(log, resp("SET before 1"));
    long offset = Files.size(log);
    append(
        log,
        (Character.isUpperCase(bad.charAt(0)) ? resp(bad) : bad + "\r\n") + resp("SET after 1"));
    String content = Files.readString(log);

    assertRefused(log + ", at offset " + offset + ":");
    assertThat(log).hasContent(content);
  }

  @Test
  void aMissingFileOrManifestStopsStartUp() throws IOException {
    run(dir, "SET k 1");
    Path log = increment(dir);
    Files.move(log, elsewhere.resolve("log"));
    assertRefused(log + ": No such file");
    Files.move(elsewhere.resolve("log"), log);
    Files.delete(find(dir, ".manifest").getFirst());
    assertRefused("appendonly.aof.manifest is missing");
  }

  @Test
  void withAnyByteChangedOrCutOffASnapshotIsRefused() throws IOException {
    run(
        dir,
        LOG_OFF,
        "SET s " + "ab".repeat(40),
        "SETEX t 9999 1",
        "RPUSH l a 1",
        "HSET h f v",
        "SADD i 1 2",
        "ZADD z 1.5 m",
        "XADD x 1-1 f v",
        "XGROUP CREATE x g 0");
    Path file = dir.resolve("dump.rdb");
    byte[] good = Files.readAllBytes(file);
    Random random = new Random(1);
    try (BareEngine bare = new BareEngine()) {
      Engine engine = bare.engine();
      for (int i = 0; i < good.length; i++) {
        byte[] changed = good.clone();
        changed[i] ^= (byte) random.nextInt(1, 256);
        for (byte[] bad : List.of(changed, Arrays.copyOf(good, i))) {
          Files.write(file, bad);
          engine.run(engine::deleteAllData);
          assertThatThrownBy(() -> new Loader(engine, bad.length).loadSnapshot(file), "byte %d", i)
              .isInstanceOf(IOException.class)
              .hasMessageStartingWith(file + ", at offset ");
        }
      }
    }
    assertRefused("dump.rdb, at offset");
    assertThat(file).hasSize(good.length - 1);
  }

  @Test
  void nodesShareAFolderOnlyUnderDifferentNames() throws IOException {
    try (TestNode first = start(dir);
        TestNode second = start(dir, "--dbfilename", "second.rdb")) {
      first.ask("SET k first");
      second.ask("SET k second");
      assertRefused("another node", "--dir");
      assertThatThrownBy(() -> start(dir, "--save", "")).hasMessageContaining("another node");
    }
    Files.delete(dir.resolve("dump.rdb"));
    Files.delete(dir.resolve("second.rdb"));
    assertThat(run(dir, List.of("--dbfilename", "second.rdb"), "GET k")).isEqualTo("second");
    assertThat(run(dir, "GET k")).isEqualTo("first");
  }

  @Test
  void whatACrashLeftIsRemovedAndTheRestIsPrivate() throws IOException {
    run(dir, "SET k 1");
    Path draft = Files.writeString(dir.resolve("temp-dump.rdb"), "half");
    Path base = Files.writeString(dir.resolve("appendonlydir/appendonly.aof.9.base.rdb"), "half");
    assertThat(run(dir, LOG_ONLY, "GET k")).isEqualTo("1");
    assertThat(find(dir, "")).doesNotContain(draft, base);
    for (Path file : find(dir, "")) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .endsWith("------");
    }
  }

  @Test
  void aFolderThatCannotBeWrittenMattersOnlyToANodeThatWrites() throws IOException {
    Drive readOnly =
        new Drive() {
          @Override
          public Output open(Path file, long keptBytes) throws IOException {
            throw new AccessDeniedException(file.toString());
          }
        };
    assertThatThrownBy(() -> start(readOnly, dir, "--appendonly", "no"))
        .hasMessageContainingAll(dir.toString(), "Permission denied");
    start(readOnly, elsewhere, "--save", "").close();
    assertThat(elsewhere).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"yes", "no"})
  void aStartThatFailsBeforeTheLoadChangesNoFile(String logs) throws IOException {
    List<String> options = List.of("--appendonly", logs);
    run(dir, options, "SET k kept");
    Path users = Files.writeString(elsewhere.resolve("users.acl"), "nonsense");
    assertThatThrownBy(() -> start(dir, "--appendonly", logs, "--aclfile", users.toString()))
        .isInstanceOf(StartupException.class);
    assertThat(run(dir, options, "GET k")).isEqualTo("kept");
  }

  private void assertRefused(String... parts) {
    assertThatThrownBy(() -> start(dir).close())
        .isInstanceOf(StartupException.class)
        .hasMessageContainingAll(parts);
  }

  private static void append(Path file, String text) throws IOException {
    Files.writeString(file, text, StandardOpenOption.APPEND);
  }
}
