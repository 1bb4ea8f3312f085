package dev.redoubt.it.failover;

import static dev.redoubt.it.failover.Faults.assertClosedWithoutReply;
import static dev.redoubt.it.failover.Faults.awaitSuccessorOf;
import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Host;
import dev.redoubt.it.support.Network;
import dev.redoubt.it.support.Patience;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Links and names that fail. One group, with a named host for each process, goes through all. */
@EnabledOnOs(OS.LINUX)
final class NetworkFaultsIT {
  @RegisterExtension static final Processes processes = new Processes();
  private static Network network;
  private static Names names;
  private static Group group;
  private static Ledger ledger;

  @BeforeAll
  static void startGroup(@TempDir Path folder) {
    names = new Names(folder);
    network = processes.network();
    group =
        processes
            .layout()
            .replicas(1)
            .on(network)
            .jvmOption(names.jvmOption())
            .naming(names::of)
            .nodeOptions("--appendonly", "yes")
            .sentinelLines("sentinel resolve-hostnames yes")
            .start();
    ledger = new Ledger(group);
  }

  /** The sentinels know only the first node by its name. */
  @BeforeEach
  void restoreThePrimary() {
    ledger.assertIntact();
    if (group.primary() != group.nodes().getFirst()) {
      Faults.failOver(group);
      ledger.assertIntact();
    }
  }

  @AfterEach
  void mend() {
    restoreTimeouts();
    network.heal();
    names.restore();
    group.all().stream().filter(server -> !server.isAlive()).forEach(Server::restart);
    ledger.assertIntact();
  }

  @Test
  void fault01ThePrimaryIsCutOffWithSomeClientsAndReturns() throws IOException {
    Server old = group.primary();
    old.insist("SET", "owner", "old");
    List<Host> island = List.of(old.host(), group.sentinels().getLast().host());
    List<Host> rest =
        group.all().stream().map(Server::host).filter(h -> !island.contains(h)).toList();

    try (RespClient writer = old.connect()) {
      network.cut(Network.Link.between(island, rest));
      writer.send("SET", "stranded", "1");
      writer.flush();
      shortenTimeouts();
      assertClosedWithoutReply(writer);
    }
    Server successor = awaitSuccessorOf(old, group);
    ledger.write();
    successor.insist("SET", "owner", "new");
    try (RespClient reader = old.connect()) {
      reader.send("GET", "owner");
      assertClosedWithoutReply(reader);
    }

    restoreTimeouts();
    network.heal();

    ledger.assertIntact();
    assertThat(old.info("role")).isEqualTo("slave");
    assertThat(old.call("MGET", "owner", "stranded").texts()).containsExactly("new", "");
  }

  @Test
  void fault10ThePrimarysNameStopsResolving() {
    failsOverAfter(names::forgetAll);
    group.sentinels().getFirst().awaitOutput("does not resolve");
  }

  @Test
  void fault10LookingUpANameTakesForEver() {
    failsOverAfter(names::hang);
  }

  @Test
  void fault11EverythingRestartsOnNewAddressesUnderTheSameNames() {
    group.all().forEach(Server::kill);
    for (Server server : group.all()) {
      Host next = network.addHost();
      names.transfer(server.host(), next);
      server.moveTo(next);
    }
    group.all().forEach(Server::relaunch);
    group.all().forEach(Server::awaitReady);
    shortenTimeouts();
    ledger.write();
    restoreTimeouts();
    ledger.assertIntact();
  }

  private static void shortenTimeouts() {
    group.setDownAfter(Faults.SOON);
    group.setInSyncTimeout(Faults.SOON);
  }

  private static void restoreTimeouts() {
    group.setDownAfter(Patience.NEVER);
    group.setInSyncTimeout(Patience.NEVER);
  }

  /** An open stream needs no name, so the primary's process goes too, as it does with its pod. */
  private static void failsOverAfter(Runnable breakNames) {
    Server old = group.primary();
    breakNames.run();
    Faults.assertUndisturbed(group, Names.CACHE_LIFE);
    old.kill();
    shortenTimeouts();
    Server successor = awaitSuccessorOf(old, group);
    assertThat(ledger.write()).isSameAs(successor);
    ledger.assertHeldBy(successor);
    eventually("the old primary counts as down")
        .untilAsserted(
            () ->
                assertThat(
                        group
                            .sentinels()
                            .getFirst()
                            .call("SENTINEL", "REPLICAS", Group.NAME)
                            .elements()
                            .getFirst()
                            .texts())
                    .anyMatch(field -> field.startsWith("s_down")));
  }
}
