package dev.redoubt.sentinel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What commands change, and what is left of it after a restart. */
final class RunTimeChangesTest {
  private static final String MONITOR = "sentinel monitor g NODE 2";
  private static final String DOWN_AFTER = "down-after-milliseconds";

  @AutoClose TestSentinel sentinel;

  @BeforeEach
  void prepare(@TempDir Path folder) throws IOException {
    sentinel = new TestSentinel(folder);
  }

  @Test
  void changesSurviveARestartAndLeaveTheFileAlone() throws IOException {
    sentinel.start(MONITOR);
    String id = sentinel.call("SENTINEL MYID").text();
    succeed("SENTINEL MONITOR ../h NODE 3");
    succeed("SENTINEL SET g QUORUM 1 parallel-syncs 4 rename-command CONFIG C");
    succeed("SENTINEL SET ../h down-after-milliseconds 900");
    succeed("SENTINEL CONFIG SET announce-port 7 announce-hostnames YES");
    assertThat(sentinel.fields("SENTINEL MASTER g")).containsEntry("quorum", "1");
    assertThat(sentinel.configFile()).hasContent(sentinel.expand(MONITOR));
    assertThat(Files.getPosixFilePermissions(sentinel.stateFolder()))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));

    sentinel.start(MONITOR);
    assertThat(sentinel.call("SENTINEL MYID").text()).isEqualTo(id).hasSize(40);
    assertThat(sentinel.fields("SENTINEL MASTER g"))
        .containsEntry("quorum", "1")
        .containsEntry("parallel-syncs", "4");
    assertThat(sentinel.fields("SENTINEL MASTER ../h"))
        .containsEntry("quorum", "3")
        .containsEntry(DOWN_AFTER, "900");
    assertThat(sentinel.call("SENTINEL CONFIG GET ANN*").texts())
        .containsExactly("announce-hostnames", "yes", "announce-ip", "", "announce-port", "7");
  }

  @Test
  void anEditedLineBeatsAnEarlierChangeForGood() throws IOException {
    sentinel.start(MONITOR, "sentinel down-after-milliseconds g 100");
    succeed("SENTINEL SET g down-after-milliseconds 200 parallel-syncs 2 failover-timeout 9");

    sentinel.start(
        MONITOR, "sentinel down-after-milliseconds g 300", "sentinel parallel-syncs g 3");
    assertThat(sentinel.fields("SENTINEL MASTER g"))
        .containsEntry(DOWN_AFTER, "300")
        .containsEntry("parallel-syncs", "3")
        .containsEntry("failover-timeout", "9");

    sentinel.start(MONITOR, "sentinel down-after-milliseconds g 100");
    assertThat(sentinel.fields("SENTINEL MASTER g")).containsEntry(DOWN_AFTER, "100");

    sentinel.start();
    assertThat(sentinel.groupNames()).isEmpty();
    sentinel.start(MONITOR);
    assertThat(sentinel.fields("SENTINEL MASTER g")).containsEntry("failover-timeout", "180000");
  }

  @Test
  void aRemovedGroupStaysAwayUntilItsLineIsEdited() throws IOException {
    String option = "sentinel parallel-syncs g 3";
    sentinel.start(MONITOR, option);
    succeed("SENTINEL REMOVE g");
    succeed("SENTINEL MONITOR g NODE 2");
    assertThat(sentinel.fields("SENTINEL MASTER g")).containsEntry("parallel-syncs", "1");
    succeed("SENTINEL REMOVE g");

    sentinel.start(MONITOR, option);
    assertThat(sentinel.groupNames()).isEmpty();

    sentinel.start("sentinel monitor g NODE 1", option);
    assertThat(sentinel.fields("SENTINEL MASTER g")).containsEntry("parallel-syncs", "3");
  }

  @Test
  void aChangeThatIsRefusedOrCannotBeSavedHasNoEffect() throws IOException {
    sentinel.start(MONITOR);
    assertThat(sentinel.call("SENTINEL SET g quorum 1 parallel-syncs 0").isError()).isTrue();
    Path obstacle = Files.createDirectory(sentinel.stateFolder().resolve("config.edits.new"));
    assertThat(sentinel.call("SENTINEL SET g quorum 1").text()).startsWith("ERR Failed to save");
    assertThat(sentinel.call("SENTINEL REMOVE g").text()).startsWith("ERR Failed to save");
    assertThat(sentinel.call("SENTINEL MONITOR h NODE 1").text()).startsWith("ERR Failed to save");
    assertThat(sentinel.groupNames()).containsExactly("g");
    assertThat(sentinel.fields("SENTINEL MASTER g")).containsEntry("quorum", "2");
    Files.delete(obstacle);
    succeed("SENTINEL SET g quorum 1");
  }

  @Test
  void flushRestoresALostFileAndAnUnknownVersionIsRefused() throws IOException {
    sentinel.start();
    succeed("SENTINEL MONITOR h NODE 1");
    Path edits = sentinel.stateFolder().resolve("config.edits");
    Files.delete(edits);
    succeed("SENTINEL FLUSHCONFIG");
    sentinel.start();
    assertThat(sentinel.groupNames()).containsExactly("h");

    Files.writeString(edits, "redoubt-sentinel-config 2\n");
    assertThatThrownBy(sentinel::start)
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("format version is unknown");
  }

  @Test
  void changesAreAnnouncedWithoutPasswords() throws IOException {
    sentinel.start(MONITOR);
    try (RespClient events = sentinel.connect()) {
      for (String event : List.of("+set", "+reset-master", "-monitor")) {
        events.call("SUBSCRIBE", event);
      }
      succeed("SENTINEL SET g auth-pass secret");
      assertThat(sentinel.call("SENTINEL RESET [a-g]").number()).isOne();
      succeed("SENTINEL REMOVE g");
      String primary = sentinel.expand("master g NODE");
      assertThat(events.receive().texts()).endsWith("+set", primary + " auth-pass ******");
      assertThat(events.receive().texts()).endsWith("+reset-master", primary);
      assertThat(events.receive().texts()).endsWith("-monitor", primary);
    }
  }

  @Test
  void onlyTheConfigFileCanLetCommandsChooseScripts() throws IOException {
    String allow = "sentinel deny-scripts-reconfig no";
    sentinel.script("notify", "");
    sentinel.start(MONITOR);
    assertThat(sentinel.call("SENTINEL SET g notification-script notify").text())
        .startsWith("ERR Reconfiguration of scripts path is denied");
    assertThat(sentinel.call("SENTINEL CONFIG SET deny-scripts-reconfig no").isError()).isTrue();

    sentinel.start(MONITOR, allow);
    assertThat(sentinel.call("SENTINEL SET g notification-script sentinel.conf").text())
        .isEqualTo("ERR Notification script seems non existing or non executable");
    succeed("SENTINEL SET g notification-script notify");
    sentinel.start(MONITOR, allow);
    assertThat(sentinel.fields("SENTINEL MASTER g")).containsEntry("notification-script", "notify");

    sentinel.start(MONITOR);
    assertThat(sentinel.fields("SENTINEL MASTER g")).doesNotContainKey("notification-script");
    assertThatThrownBy(() -> sentinel.start(MONITOR, "sentinel client-reconfig-script g gone"))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("gone is not an executable file");
  }

  private void succeed(String command) {
    assertThat(sentinel.call(command).text()).isEqualTo("OK");
  }
}
