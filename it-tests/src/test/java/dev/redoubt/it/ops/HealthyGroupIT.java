package dev.redoubt.it.ops;

import static dev.redoubt.it.ops.Fleet.address;
import static dev.redoubt.it.ops.Fleet.call;
import static dev.redoubt.it.ops.Fleet.column;
import static dev.redoubt.it.support.Patience.eventually;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.redoubt.cli.connect.Exit;
import dev.redoubt.it.sentinel.InProcess;
import dev.redoubt.sentinel.Sentinel;
import dev.redoubt.server.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test leaves the group as whole as it found it, with its two keys. */
final class HealthyGroupIT {
  private static Fleet fleet;

  @TempDir Path folder;

  @BeforeAll
  static void start(@TempDir Path state) throws IOException {
    fleet = new Fleet(state, 2, 3);
    eventually("it has two keys")
        .until(() -> !call(fleet.primary().port(), "MSET a 1 b 2").isError());
  }

  @BeforeEach
  void settle() {
    fleet.awaitWhole();
  }

  @AfterAll
  static void stop() {
    fleet.close();
  }

  @Test
  void statusDrawsTheGroupFromAReplicasAddress() {
    eventually("every replica shows both keys").untilAsserted(HealthyGroupIT::assertStatusIsDrawn);
  }

  private static void assertStatusIsDrawn() {
    String out = Fleet.run(fleet.aReplica().port(), "status").ok().out();

    assertThat(out)
        .startsWith("orders  epoch ")
        .containsPattern("(?m)^" + address(fleet.primary().port()) + " +primary +up +2 ")
        .containsPattern("(?m)^├─ \\S+ +replica +in sync +\\d+ B +2 ")
        .containsPattern("(?m)^└─ \\S+ +replica +in sync +\\d+ B +2 ")
        .contains("3 of 3 in touch, quorum 2")
        .endsWith("A failover would succeed, and lose no acknowledged write.\n")
        .doesNotContain("\033");
  }

  @Test
  void aDryRunChangesNothing() {
    long epoch = fleet.status().get("epoch").getAsLong();

    JsonObject plan =
        fleet.runWithQuorum("failover --dry-run --accept-data-loss --json").ok().json();

    assertThat(plan.getAsJsonArray("candidates")).hasSize(2);
    assertThat(plan.getAsJsonArray("risks")).isEmpty();
    assertThat(fleet.runWithQuorum("failover --to " + fleet.primary().port()).ok().out())
        .contains("already the primary");
    assertThat(fleet.status().get("epoch").getAsLong()).isEqualTo(epoch);
  }

  @Test
  void aFailoverGoesToTheChosenNodeAndIsRemembered() throws IOException {
    String from = address(fleet.primary().port());
    Node target = fleet.aReplica();

    JsonObject outcome =
        fleet.runWithQuorum("failover orders --json --to " + target.port()).ok().json();

    assertThat(fleet.primary()).isSameAs(target);
    assertThat(outcome.get("measured_by").getAsString()).isEqualTo("client");
    assertThat(column(outcome, "steps", "text"))
        .hasSize(6)
        .containsSubsequence(
            from + " paused writes, and passed the last ones on",
            address(target.port()) + " takes writes",
            from + " follows it, in sync");
    eventually("it has both keys").until(() -> call(target.port(), "DBSIZE").number() == 2);
    JsonObject last =
        fleet.run("events --failovers -n 1 --json").ok().json().getAsJsonObject("failover");
    assertThat(last.get("cause").getAsString()).isEqualTo("planned");
    assertThat(last.get("from").getAsString()).isEqualTo(from);
    assertThat(last.get("epoch")).isEqualTo(outcome.get("epoch"));
    assertThat(fleet.run("events").ok().out())
        .contains("+switch-master  clients are sent to " + address(target.port()));
  }

  @Test
  void failoversThatAreWithheldAreNotSaidToBeNone() throws IOException {
    int sentinel = fleet.sentinels.getFirst().port();
    call(sentinel, "ACL SETUSER viewer on >" + Fleet.PASSWORD + " +@all -sentinel|failovers");

    assertThat(fleet.run("events --failovers --user viewer").expect(Exit.DENIED).err())
        .contains("sentinel|failovers");
  }

  @Test
  void doctorFindsWhatIsWrongAndNothingElse() throws IOException {
    int node = fleet.aReplica().port();
    call(node, "CONFIG SET lease-milliseconds 151");
    try {
      eventually("the group is otherwise well")
          .untilAsserted(() -> assertDoctorFindsOddLeaseAt(node));
    } finally {
      call(node, "CONFIG SET lease-milliseconds 150");
    }
  }

  private static void assertDoctorFindsOddLeaseAt(int node) {
    JsonObject report = fleet.run("doctor --json --strict").expect(Exit.FAILED).json();

    assertThat(report.get("problems").getAsInt()).isZero();
    assertThat(String.join("\n", column(report, "findings", "message")))
        .contains(
            "Every member asks for a password.",
            "3 sentinels with a quorum of 2: 1 may fail.",
            "3 sentinels share the host 127.0.0.1",
            "No persistence, so the data is only in memory: all nodes.",
            "No sentinel-managed, so a lost folder means serving empty data: all nodes.",
            "to notice a silent primary: all sentinels.",
            "151 on " + address(node));
    fleet.run("doctor").ok();
  }

  @Test
  void aBackupComesFromAReplicaAndLeavesItInSync() throws IOException {
    List<JsonObject> eventsBefore = eventsOfNodes();

    JsonObject report = fleet.run("backup --json " + folder).ok().json();

    Path file = Path.of(report.get("file").getAsString());
    assertThat(report.get("from").getAsString()).isNotEqualTo(address(fleet.primary().port()));
    assertThat(report.get("keys").getAsInt()).isEqualTo(2);
    assertThat(file.getFileName().toString()).matches("orders-\\d{8}T\\d{6}Z\\.rdb");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files).containsExactly(file);
    }
    assertThat(eventsOfNodes()).isNotEmpty().isEqualTo(eventsBefore);
    try (var elsewhere = new InProcess(folder)) {
      Node restored = elsewhere.node("--dir", "" + folder, "--dbfilename", "" + file.getFileName());
      eventually("it has loaded")
          .until(() -> InProcess.call(restored.port(), "GET b").text().equals("2"));
    }
  }

  @Test
  void aBackupReplacesAFileOnlyWithConsent() throws IOException {
    Path file = Files.writeString(folder.resolve("old.rdb"), "older");

    assertThat(fleet.run("backup " + file).expect(Exit.FAILED).err()).contains("--yes");
    assertThat(fleet.run("backup --yes " + file + "/").expect(Exit.USAGE).err())
        .contains("no folder");
    assertThat(file).hasContent("older");

    int primary = fleet.primary().port();
    assertThat(fleet.run("backup " + file + " --yes --from " + primary).ok().out())
        .contains("from " + address(primary));
    assertThat(Files.readAllBytes(file)).startsWith("REDIS".getBytes(US_ASCII));
  }

  @Test
  void aNodeWithDataJoinsOnlyWithConsentAndLeavesWithTheGroups() throws IOException {
    Node node = fleet.node();
    String at = address(node.port());
    call(node.port(), "SET mine 1");

    assertThat(fleet.runWithQuorum("add replica " + at).expect(Exit.FAILED).err())
        .contains(at + " would lose its 1 key.", "--yes");
    assertThat(call(node.port(), "GET mine").text()).isEqualTo("1");

    assertThat(fleet.runWithQuorum("add replica " + at + " --yes").ok().out())
        .contains(at + " is in sync");
    assertThat(column(fleet.status(), "replicas", "address")).contains(at);
    assertThat(
            fleet
                .runWithQuorum("add replica --json " + at)
                .ok()
                .json()
                .get("changed")
                .getAsBoolean())
        .isFalse();

    fleet.removeReplica(at);
    assertThat(column(fleet.status(), "replicas", "address")).hasSize(2).doesNotContain(at);
    assertThat(call(node.port(), "MGET a mine").texts()).containsExactly("1", "");
    node.close();
  }

  @Test
  void aManagedNodeThatWasStartedAsAdvisedIsAwaited() throws IOException {
    String primary = "" + fleet.primary().port();
    Node node = fleet.node("--sentinel-managed", "yes", "--replicaof", "127.0.0.1", primary);
    String at = address(node.port());

    assertThat(fleet.runWithQuorum("add replica " + at).ok().out())
        .contains("already", at + " is in sync, with 2 keys.");

    fleet.removeReplica(at);
    node.close();
  }

  @Test
  void whatCannotJoinOrLeaveIsToldWhy() throws IOException {
    Node managed = fleet.node("--sentinel-managed", "yes");
    Node passwordless = fleet.node("--masterauth", "");
    String sentinel = address(fleet.sentinels.getLast().port());

    assertRefused("add replica " + address(managed.port()), "restart it with --replicaof");
    assertRefused("add replica " + address(passwordless.port()), "has no masterauth");
    assertRefused("add replica " + sentinel, "is a sentinel");
    assertRefused("add sentinel " + address(managed.port()), "is not a Redoubt sentinel");
    assertRefused("remove replica " + fleet.primary().port(), "is the primary");
    fleet.runWithQuorum("remove replica " + managed.port()).expect(Exit.NOT_FOUND);
    fleet.runWithQuorum("remove replica 127.0.0.1").expect(Exit.USAGE);
    fleet.runWithQuorum("add replica nowhere").expect(Exit.USAGE);
    managed.close();
    passwordless.close();
  }

  @Test
  void theQuorumFollowsASentinelThatComesAndGoes() throws IOException {
    Sentinel fourth = fleet.sentinel(List.of());
    int other = fleet.sentinels.getLast().port();

    assertThat(fleet.runWithQuorum("add sentinel " + address(fourth.port())).ok().out())
        .contains("orders has 4 sentinels, with a quorum of 3.");
    eventually("another sentinel counts four")
        .untilAsserted(
            () ->
                assertThat(Fleet.run(other, "doctor").out())
                    .contains("4 sentinels can split evenly")
                    .doesNotContain("differs"));

    fleet.runWithQuorum("remove sentinel " + fourth.port()).ok();
    assertThat(Fleet.run(other, "status --json").json().get("quorum").getAsInt()).isEqualTo(2);
    assertThat(Fleet.run(fourth.port(), "status").expect(Exit.NOT_FOUND).err())
        .contains("watches no group");
    fourth.close();
  }

  /** Sentinels may miss each other for a moment, whatever the test does. */
  private static List<JsonObject> eventsOfNodes() {
    return fleet.run("events -n 1000 --json").ok().jsonLines().stream()
        .filter(event -> !String.valueOf(event.get("payload")).startsWith("\"sentinel "))
        .toList();
  }

  private static void assertRefused(String command, String cause) {
    assertThat(fleet.runWithQuorum(command).expect(Exit.FAILED).err())
        .hasLineCount(1)
        .contains(cause);
  }
}
