package dev.redoubt.it.sentinel;

import static dev.redoubt.it.sentinel.Asking.ask;
import static dev.redoubt.it.sentinel.Asking.awaitField;
import static dev.redoubt.it.sentinel.Asking.failOver;
import static dev.redoubt.it.sentinel.Asking.order;
import static dev.redoubt.it.sentinel.Asking.words;
import static dev.redoubt.it.support.Patience.NEVER_MILLIS;
import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** One group, configured by host name, goes through every test, and each leaves it whole. */
final class OperatorIT {

  private static final String PATIENT = "down-after-milliseconds " + NEVER_MILLIS;

  @RegisterExtension static final Processes processes = new Processes();
  private static Group group;
  private static Path script;
  private Server sentinel;

  @BeforeAll
  static void startGroup(@TempDir Path folder) throws IOException {
    script = Files.writeString(folder.resolve("script"), "#!/bin/sh\necho \"$#: $*\" >> calls\n");
    Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    group =
        processes
            .layout()
            .naming(_ -> "localhost")
            .sentinelLines(
                "sentinel deny-scripts-reconfig no",
                "sentinel notification-script " + Group.NAME + " " + script,
                "sentinel client-reconfig-script " + Group.NAME + " " + script)
            .start();
  }

  @BeforeEach
  void awaitWholeGroup() {
    group.awaitWhole();
    sentinel = group.sentinels().getFirst();
  }

  @Test
  void aHealthyGroupSaysThatItCouldFailOver() {
    awaitField(sentinel, "failover-outlook", "ready");
    awaitField(sentinel, "num-in-sync", 2);
    eventually("all three are usable")
        .until(() -> ask(sentinel, "CKQUORUM", "").text().startsWith("OK 3 usable Sentinels. "));
    eventually("no replica lags")
        .until(
            () -> Asking.replicas(sentinel).stream().allMatch(r -> r.get("lag-bytes").equals("0")));
    List<RespValue> cached = ask(sentinel, "INFO-CACHE", "").elements().getLast().elements();
    assertThat(cached).hasSize(3);
    assertThat(cached.getFirst().elements().getLast().text()).contains("role:master");

    order(sentinel, "SET", "quorum 4");
    awaitError("NOQUORUM", "CKQUORUM", "");
    awaitField(sentinel, "failover-outlook", "no-quorum");
    order(sentinel, "SET", "quorum 2");
  }

  @Test
  void aFailoverGoesToTheChosenReplicaAndCallsTheScripts() throws IOException {
    Server old = group.primary();
    Server chosen = group.replicas().getLast();
    for (Server one : group.sentinels()) {
      Files.deleteIfExists(calls(one));
    }
    awaitError("NOGOODSLAVE", "FAILOVER", "TO " + Server.HOST + " 1");

    failOver(sentinel, "TO " + words(chosen));
    awaitField(sentinel, "port", chosen.port());
    String move = words(old) + " " + words(chosen);
    for (Server one : group.sentinels()) {
      eventually(one + " calls both scripts")
          .untilAsserted(
              () ->
                  assertThat(Files.readAllLines(calls(one)))
                      .contains("2: +switch-master " + Group.NAME + " " + move)
                      .containsAnyOf(
                          "7: " + Group.NAME + " leader start " + move,
                          "7: " + Group.NAME + " observer start " + move)
                      .noneMatch(call -> call.contains("+slave")));
    }
    assertThat(group.sentinels())
        .anySatisfy(one -> assertThat(calls(one)).content().contains(" leader start "));
  }

  @Test
  void clientsAreGivenTheAnnouncedAddresses() {
    eventually("the name is resolved")
        .untilAsserted(() -> assertThat(hostsKnownTo(sentinel)).containsOnly(Server.HOST));
    configure(sentinel, "announce-hostnames", "yes");
    eventually("the name is shown").until(() -> hostsKnownTo(sentinel).contains("localhost"));

    Server other = group.sentinels().getLast();
    configure(other, "announce-ip", "localhost");
    eventually("the name is passed on")
        .until(
            () ->
                ask(sentinel, "SENTINELS", "").elements().stream()
                    .anyMatch(peer -> Group.fields(peer).get("ip").equals("localhost")));
    configure(other, "announce-ip", "");
    configure(sentinel, "announce-hostnames", "no");
  }

  @Test
  void sentinelsJoinAndLeaveWhileRunningAndFiveSurviveTheLossOfTwo() {
    Server fourth = processes.sentinel();
    Server fifth = processes.sentinel();
    var all = new ArrayList<>(group.sentinels());
    for (Server added : List.of(fourth, fifth)) {
      order(added, "MONITOR", words(group.replicas().getFirst()) + " 3");
      order(added, "SET", PATIENT);
      all.add(added);
    }
    var five = new Group(group.nodes(), all);
    five.awaitWhole();
    fourth.restart();
    five.awaitWhole();

    Server old = group.primary();
    Server gone = group.sentinels().getLast();
    gone.kill();
    fifth.kill();
    old.kill();
    eventually("the other three fail over").until(() -> five.primary() != old);
    old.restart();
    gone.restart();

    order(fourth, "REMOVE", "");
    eventually("the dead sentinel is forgotten")
        .untilAsserted(
            () -> {
              assertThat(sentinel.call("SENTINEL", "RESET", "*").number()).isOne();
              assertThat(group.votersKnownTo(sentinel)).hasSize(2);
            });
    fourth.kill();
  }

  @Test
  void aSentinelThatRemovesAGroupGivesUpItsVoteAndMayComeBack() {
    Server leaver = group.sentinels().getLast();
    String id = Asking.primary(leaver).get("voter-id");
    order(leaver, "REMOVE", "");
    order(leaver, "MONITOR", words(group.primary()) + " 2");
    order(
        leaver,
        "SET",
        PATIENT + " notification-script " + script + " client-reconfig-script " + script);
    group.awaitWhole();
    eventually("its old vote is gone").until(() -> !group.votersKnownTo(sentinel).contains(id));
  }

  private void awaitError(String code, String subcommand, String more) {
    eventually(subcommand + " is refused")
        .untilAsserted(() -> assertThat(ask(sentinel, subcommand, more).text()).startsWith(code));
  }

  private static List<String> hostsKnownTo(Server sentinel) {
    var nodes = new ArrayList<>(Asking.replicas(sentinel));
    nodes.add(Asking.primary(sentinel));
    return nodes.stream().map(node -> node.get("ip")).toList();
  }

  private static void configure(Server sentinel, String option, String value) {
    assertThat(sentinel.call("SENTINEL", "CONFIG", "SET", option, value).text()).isEqualTo("OK");
  }

  private static Path calls(Server sentinel) {
    return sentinel.folder().resolve("calls");
  }
}
