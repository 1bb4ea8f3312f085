package dev.redoubt.server.disk;

import static dev.redoubt.server.Patience.eventually;
import static dev.redoubt.server.disk.Folders.awaitInfo;
import static dev.redoubt.server.disk.Folders.find;
import static dev.redoubt.server.disk.Folders.increment;
import static dev.redoubt.server.disk.Folders.run;
import static dev.redoubt.server.disk.Folders.start;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SavingTest {
  @TempDir Path dir;
  @TempDir Path elsewhere;

  @Test
  void aRuleSavesOnceItsChangesHaveBeenMade() throws IOException {
    try (TestNode node = start(dir, "--save", "1 2")) {
      node.ask("SET a 1");
      node.ask("SET b 1");
      awaitInfo(node, "rdb_saves:1", "rdb_changes_since_last_save:0");
      assertThat(inSnapshot(dir, "DBSIZE")).isEqualTo("2");
    }
  }

  @Test
  void withNoLogFlushallIsSavedBeforeItsReply() throws IOException {
    try (TestNode node = start(dir, "--appendonly", "no")) {
      node.ask("SET a 1");
      node.ask("SAVE");
      assertThat(node.ask("FLUSHALL")).isEqualTo("OK");
      assertThat(inSnapshot(dir, "DBSIZE")).isEqualTo("0");
    }
  }

  @Test
  void aBackgroundSaveNeverHoldsHalfATransaction() throws IOException {
    try (TestNode node = start(dir)) {
      List.of("MULTI", "SET a 1", "BGSAVE", "BGSAVE", "SET b 1").forEach(node::ask);
      assertThat(node.ask("EXEC"))
          .isEqualTo(
              "[OK, Background saving scheduled, ERR Background save already in progress, OK]");
      awaitInfo(node, "rdb_saves:1");
      assertThat(inSnapshot(dir, "DBSIZE")).isEqualTo("2");
    }
  }

  @Test
  void aTrustedClientSendsTheNextSaveElsewhere(@TempDir Path moved) throws IOException {
    assertThat(run(dir, "CONFIG SET dir " + moved)).contains("protected");
    run(dir, List.of("--enable-protected-configs", "yes"), "SET k 1", "CONFIG SET dir " + moved);
    assertThat(inSnapshot(moved, "GET k")).isEqualTo("1");
    assertThat(run(dir, "GET k")).isEqualTo("1");
  }

  @ParameterizedTest
  @CsvSource({"SHUTDOWN, 2", "SHUTDOWN NOSAVE, 1"})
  void shutdownSavesUnlessToldNotTo(String command, String kept) throws Exception {
    try (TestNode node = start(dir, "--appendonly", "no")) {
      List.of("SET k 1", "SAVE", "SET k 2").forEach(node::ask);
      RespClient client = node.connect();
      client.send(command.split(" ", -1));
      client.flush();
      node.service().awaitShutdown();
    }
    assertThat(inSnapshot(dir, "GET k")).isEqualTo(kept);
  }

  @Test
  void aLogThatIsTurnedOnJustBeforeAShutdownIsWritten() throws Exception {
    try (TestNode node = start(dir, "--save", "")) {
      node.ask("SET k 1");
      RespClient client = node.connect();
      client.send("CONFIG", "SET", "appendonly", "yes");
      client.send("SHUTDOWN");
      client.flush();
      node.service().awaitShutdown();
    }
    assertThat(run(dir, "GET k")).isEqualTo("1");
  }

  @Test
  void halfAScriptIsNeitherSavedNorLogged() throws IOException {
    try (TestNode node = start(dir, "--busy-reply-threshold", "10")) {
      node.ask("SAVE");
      RespClient runner = node.connect();
      runner.send("SET", "k", "whole");
      runner.send("EVAL", "redis.call('set', 'k', 'half') while true do end", "0");
      runner.flush();
      eventually(() -> assertThat(node.ask("PING")).startsWith("BUSY"));
      assertThat(node.ask("SHUTDOWN")).startsWith("BUSY");
    }
    assertThat(inSnapshot(dir, "GET k")).isEqualTo("nil");
    assertThat(run(dir, "GET k")).isEqualTo("whole");
  }

  @Test
  void aLogThatHasGrownIsRewrittenAndItsOldFilesGo() throws IOException {
    try (TestNode node =
        start(dir, "--auto-aof-rewrite-min-size", "4kb", "--aof-timestamp-enabled", "yes")) {
      assertThat(node.ask("SET big " + "x".repeat(5000))).isEqualTo("OK");
      awaitInfo(node, "aof_rewrites:1");
      node.ask("SET k 1");
      assertThat(find(dir, ".incr.aof")).hasSize(1);
      assertThat(increment(dir)).content().contains("#TS:").doesNotContain("big");
    }
    assertThat(run(dir, "EXISTS big k")).isEqualTo("2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"RELOAD", "LOADAOF"})
  void debugReloadsWithoutLoggingAnythingTwice(String how) throws IOException {
    List<String> debug = List.of("--enable-debug-command", "yes");
    assertThat(
            run(
                dir,
                debug,
                "INCR k",
                "BGREWRITEAOF",
                "INCR k",
                "DEBUG " + how,
                "INCR k",
                "DEBUG " + how))
        .isEqualTo("OK");
    assertThat(run(dir, "GET k")).isEqualTo("3");
  }

  private String inSnapshot(Path folder, String command) throws IOException {
    Files.copy(
        folder.resolve("dump.rdb"),
        elsewhere.resolve("dump.rdb"),
        StandardCopyOption.REPLACE_EXISTING);
    return run(elsewhere, List.of("--save", ""), command);
  }
}
