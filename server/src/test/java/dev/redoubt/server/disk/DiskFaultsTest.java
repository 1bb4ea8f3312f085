package dev.redoubt.server.disk;

import static dev.redoubt.server.Patience.eventually;
import static dev.redoubt.server.disk.Folders.awaitInfo;
import static dev.redoubt.server.disk.Folders.increment;
import static dev.redoubt.server.disk.Folders.run;
import static dev.redoubt.server.disk.Folders.start;
import static dev.redoubt.server.storage.TestKeyspace.slice;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiskFaultsTest {
  private final FaultyDrive drive = new FaultyDrive();

  @TempDir Path dir;

  @Test
  void underAlwaysAStalledSyncHoldsOnlyWhatWouldRevealTheWrite() throws IOException {
    try (TestNode node = start(drive, dir, "--appendfsync", "always")) {
      String other = keyApartFrom("k");
      node.call("SET", other, "1");
      drive.syncsMayEnd = new CountDownLatch(1);
      try {
        RespClient writer = send(node, "SET", "k", "v");
        awaitInfo(node, "aof_pending_bio_fsync:1", "rdb_changes_since_last_save:2");
        RespClient reader = send(node, "GET", "k");
        eventually(
            () -> assertThat(node.ask("CLIENT LIST")).containsPattern("omem=[1-9].* cmd=get"));
        assertThat(node.ask("CLIENT LIST")).containsPattern("omem=[1-9].* cmd=set");
        assertThat(node.ask("GET " + other)).isEqualTo("1");
        drive.syncsMayEnd.countDown();
        assertThat(writer.receive().text()).isEqualTo("OK");
        assertThat(reader.receive().text()).isEqualTo("v");
      } finally {
        drive.syncsMayEnd.countDown();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"always", "everysec", "no"})
  void aFullDiskRefusesWritesServesReadsAndRecovers(String fsync) throws IOException {
    try (TestNode node = start(drive, dir, "--appendfsync", fsync)) {
      node.ask("SET k kept");
      drive.full = true;
      assertThatThrownBy(send(node, "SET", "unanswered", "1")::receive)
          .isInstanceOf(IOException.class);
      assertRefusesWritesUntil(node, "No space left on device", () -> drive.full = false);
    }
    assertThat(run(dir, "MGET k unanswered after")).isEqualTo("[kept, 1, 1]");
  }

  @Test
  void afterAFailedSyncTheOldFilesAreNotTrustedAgain() throws IOException {
    try (TestNode node = start(drive, dir)) {
      Path old = increment(dir);
      // No sync may fail before the write is in, and one must afterwards.
      drive.syncsMayEnd = new CountDownLatch(1);
      try {
        node.ask("SET k kept");
        drive.failsSyncs = true;
      } finally {
        drive.syncsMayEnd.countDown();
      }
      awaitInfo(node, "aof_last_write_status:err", "rdb_changes_since_last_save:1");
      assertRefusesWritesUntil(node, "Input/output error", () -> drive.failsSyncs = false);
      assertThat(old).doesNotExist();
    }
    assertThat(run(dir, "MGET k after")).isEqualTo("[kept, 1]");
  }

  @Test
  void aFailingSaveKeepsTheOldSnapshotAndStopsWritesAndShutdown()
      throws IOException, InterruptedException {
    try (TestNode node = start(drive, dir, "--appendonly", "no")) {
      node.ask("SET k kept");
      node.ask("SAVE");
      byte[] old = Files.readAllBytes(dir.resolve("dump.rdb"));
      drive.full = true;
      assertThat(node.ask("SAVE")).contains("No space left");
      assertThat(node.ask("SHUTDOWN")).isEqualTo("ERR Errors trying to SHUTDOWN. Check logs.");
      assertThat(dir.resolve("dump.rdb")).hasBinaryContent(old);
      assertRefusesWritesUntil(node, "stop-writes-on-bgsave-error", () -> drive.full = false);
      drive.full = true;
      send(node, "SHUTDOWN", "FORCE");
      node.service().awaitShutdown();
    }
  }

  @Test
  void aSaveQueuedBehindABaseThatFailsIsNotOverruledByTheOldLog()
      throws IOException, InterruptedException {
    try (TestNode node = start(drive, dir)) {
      node.ask("SET k old");
      node.ask("CONFIG SET appendonly no");
      eventually(() -> assertThat(increment(dir)).content().contains("complete=no"));
      node.ask("SET k new");
      var mayFail = new CountDownLatch(1);
      var baseIsWritten = new CountDownLatch(1);
      drive.stalls =
          file -> {
            if (file.toString().contains(".base.")) {
              baseIsWritten.countDown();
              Uninterruptibles.awaitUninterruptibly(mayFail);
              throw new UncheckedIOException(new IOException("Input/output error"));
            }
            return false;
          };
      try {
        node.ask("CONFIG SET appendonly yes");
        baseIsWritten.await();
        node.ask("BGSAVE SCHEDULE");
        awaitInfo(node, "rdb_bgsave_in_progress:1");
      } finally {
        mayFail.countDown();
      }
      awaitInfo(node, "rdb_changes_since_last_save:0");
      send(node, "SHUTDOWN", "NOSAVE", "FORCE");
      node.service().awaitShutdown();
    }
    assertThat(run(dir, "GET k")).isEqualTo("new");
  }

  @Test
  void aDemotedPrimaryHasWithdrawnItsLogsClaimBeforeItGoesOn() throws IOException {
    try (TestNode node = start(drive, dir, "--appendfsync", "always");
        var silentPrimary = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      node.ask("SET k v");
      // The syncing thread gets nowhere, so only a sync that is waited for can count.
      drive.syncsMayEnd = new CountDownLatch(1);
      drive.stalls = _ -> Thread.currentThread().getName().equals("log-sync");
      try {
        node.ask("REPLICAOF 127.0.0.1 " + silentPrimary.getLocalPort());
        assertThat(drive.syncedBytesOf(increment(dir)))
            .asString(ISO_8859_1)
            .containsPattern("complete=no [^#]*$");
      } finally {
        drive.syncsMayEnd.countDown();
      }
    }
  }

  /** Keys whose hashes end alike wait for each other, and each process has its own hashes. */
  private static String keyApartFrom(String key) {
    long hash = slice(key).hash();
    return Stream.iterate("other", name -> name + "+")
        .filter(name -> ((slice(name).hash() ^ hash) & 1) != 0)
        .findFirst()
        .orElseThrow();
  }

  private static void assertRefusesWritesUntil(TestNode node, String cause, Runnable mend) {
    assertThat(node.ask("SET refused 1")).startsWith("MISCONF").contains(cause);
    assertThat(node.ask("EVAL redis.call('set','refused',1) 0")).contains("MISCONF");
    assertThat(node.ask("MGET k refused")).isEqualTo("[kept, nil]");
    mend.run();
    eventually(() -> assertThat(node.ask("SET after 1")).isEqualTo("OK"));
  }

  private static RespClient send(TestNode node, String... words) throws IOException {
    RespClient client = node.connect();
    client.send(words);
    client.flush();
    return client;
  }
}
