package dev.redoubt.it.failover;

import static dev.redoubt.it.failover.Faults.assertClosedWithoutReply;
import static dev.redoubt.it.failover.Faults.awaitSuccessorOf;
import static dev.redoubt.it.failover.Faults.fullSyncsBy;
import static dev.redoubt.it.failover.Faults.restartEmpty;
import static dev.redoubt.it.failover.Faults.whileFrozen;
import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.it.support.Shell;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Processes that stop and return. One group, whose nodes keep logs, goes through every test. */
final class RestartFaultsIT {
  @RegisterExtension static final Processes processes = new Processes();
  private static Group group;
  private static Ledger ledger;

  /** The one node whose configuration has no {@code replicaof}. */
  private static Server primary;

  private static List<Server> replicas;

  @BeforeAll
  static void startGroup() {
    group = processes.layout().nodeOptions("--appendonly", "yes").start();
    ledger = new Ledger(group);
    primary = group.nodes().getFirst();
    replicas = group.nodes().subList(1, group.nodes().size());
  }

  @BeforeEach
  void restoreThePrimary() {
    group.awaitWhole();
    if (group.primary() != primary) {
      eventually("the first node is the primary again")
          .until(
              () -> {
                group.primary().call("FAILOVER", "TO", Server.HOST, "" + primary.port());
                return group.primary() == primary;
              });
    }
    ledger.assertIntact();
  }

  @Test
  void fault02ThePrimaryRestartsEmptyBeforeItIsFoundDown() {
    long fullSyncs = fullSyncsBy(replicas);
    int refusals = refusalsHeardBy(replicas.getFirst());
    whileFrozen(
        group.sentinels(),
        () -> {
          restartEmpty(primary);
          eventually("a replica meets the empty primary")
              .until(() -> refusalsHeardBy(replicas.getFirst()) > refusals);
          replicas.forEach(ledger::assertHeldBy);
        });

    awaitSuccessorOf(primary, group);
    ledger.assertIntact();
    assertThat(fullSyncsBy(replicas)).as("only the empty node was filled").isEqualTo(fullSyncs + 1);
  }

  @Test
  void fault03ThePrimaryRestartsAndTakesLongToLoad() {
    String log = primary.folder().resolve("appendonlydir").toString();
    String findBase = "cd \"$1\"; base=$(grep -o '[^ ]*[.]base[.]rdb' *.manifest); ";
    primary.call("BGREWRITEAOF");
    eventually("its log has a base")
        .untilAsserted(
            () ->
                assertThat(primary.call("INFO", "persistence").text())
                    .contains("aof_rewrite_in_progress:0", "aof_rewrite_scheduled:0"));
    // A short log is loaded before the port opens.
    primary.insist("SET", "ballast", "x".repeat(1 << 20));
    primary.insist("DEL", "ballast");
    whileFrozen(
        group.sentinels(),
        () -> {
          primary.kill();
          // Reading a pipe takes for as long as nobody writes to it.
          Shell.run(findBase + "mv $base ../base; mkfifo $base", log);
          primary.relaunch();
          eventually("it is loading").until(() -> primary.info("loading").equals("1"));
        });

    awaitSuccessorOf(primary, group);
    assertThat(ledger.write()).isIn(replicas);
    eventually("it is still loading")
        .until(() -> primary.call("GET", "anything").text().startsWith("LOADING"));

    primary.kill();
    Shell.run(findBase + "mv ../base $base", log);
    primary.restart();
    ledger.assertIntact();
  }

  @Test
  void fault05EveryProcessIsKilledAndTheyReturnInAnyOrder() {
    List<Server> sentinels = group.sentinels();
    group.all().forEach(Server::kill);
    List.of(
            replicas.getLast(),
            sentinels.getLast(),
            sentinels.getFirst(),
            replicas.getFirst(),
            primary,
            sentinels.get(1))
        .forEach(Server::restart);
    ledger.assertIntact();
  }

  @Test
  void fault07AllSentinelsAreReplacedAtOnce() {
    Set<String> oldVoters = group.votersKnownTo(group.sentinels().getFirst());
    group.sentinels().forEach(Server::kill);
    group.sentinels().forEach(Server::loseFolder);
    group.sentinels().forEach(Server::relaunch);
    group.sentinels().forEach(Server::awaitReady);
    ledger.assertIntact();
    assertThat(group.primary()).isSameAs(primary);
    assertThat(group.votersKnownTo(group.sentinels().getFirst()))
        .doesNotContainAnyElementsOf(oldVoters);

    primary.restart();
    awaitSuccessorOf(primary, group);
    ledger.assertIntact();
  }

  @Test
  void fault16AReplicaRestartsWithItsLog() {
    long fullSyncs = fullSyncsBy(List.of(primary));
    replicas.getFirst().kill();
    assertThat(replicas.getLast().stop()).isZero();
    Faults.writeWithoutTheDead(group, ledger);
    replicas.forEach(Server::restart);
    ledger.assertIntact();
    assertThat(fullSyncsBy(List.of(primary))).isEqualTo(fullSyncs);
  }

  @Test
  void fault16ACleanlyStoppedPrimaryRestartsWithItsLog() {
    long fullSyncs = fullSyncsBy(replicas);
    assertThat(primary.stop()).isZero();
    ledger.write();
    primary.restart();
    ledger.assertIntact();
    assertThat(fullSyncsBy(group.nodes())).isEqualTo(fullSyncs);
  }

  @Test
  void fault18DemotionClosesSubscribersAndBlockedClients() throws IOException {
    try (RespClient idle = primary.connect();
        RespClient subscriber = primary.connect();
        RespClient popper = primary.connect();
        RespClient streamReader = primary.connect()) {
      idle.call("PING");
      subscriber.call("SUBSCRIBE", "news");
      popper.send("BLPOP", "jobs", "0");
      popper.flush();
      streamReader.send("XREAD", "BLOCK", "0", "STREAMS", "events", "$");
      streamReader.flush();
      eventually("both are blocked").until(() -> primary.info("blocked_clients").equals("2"));

      Faults.failOver(group);
      List.of(idle, subscriber, popper, streamReader).forEach(Faults::assertClosedWithoutReply);
    }
  }

  @Test
  void fault24AClientWithTheOldAddressWritesToAWipedPrimary() throws IOException {
    group.sentinels().forEach(sentinel -> sentinel.signal("STOP"));
    restartEmpty(primary);
    try (RespClient client = primary.connect()) {
      try {
        assertThat(client.call("SET", "astray", "1").text()).startsWith("MASTERDOWN");
        assertThat(client.call("GET", "astray").text()).startsWith("MASTERDOWN");
      } finally {
        group.sentinels().forEach(sentinel -> sentinel.signal("CONT"));
      }
      // Or it would go on to read from a replica that it takes for the primary.
      assertClosedWithoutReply(client);
    }
    ledger.assertIntact();
    assertThat(group.primary().insist("EXISTS", "astray").number()).isZero();
  }

  private static int refusalsHeardBy(Server replica) {
    return (int) replica.output().lines().filter(line -> line.contains("it answered")).count();
  }
}
