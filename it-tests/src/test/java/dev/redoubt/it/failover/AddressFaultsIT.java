package dev.redoubt.it.failover;

import static dev.redoubt.it.failover.Faults.assertClosedWithoutReply;
import static dev.redoubt.it.failover.Faults.awaitSuccessorOf;
import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Host;
import dev.redoubt.it.support.Layout;
import dev.redoubt.it.support.Network;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Addresses that fall silent, change hands or mean something else to clients. */
@EnabledOnOs(OS.LINUX)
final class AddressFaultsIT {
  @RegisterExtension final Processes processes = new Processes();
  @TempDir Path folder;

  @Test
  void fault01ThePrimaryIsCutOffWithSomeClientsAndReturns() throws IOException {
    Network network = processes.network();
    Group group = pair().on(network).start();
    Ledger ledger = new Ledger(group);
    Server old = group.primary();
    assertThat(old.call("SET", "owner", "old").text()).isEqualTo("OK");
    List<Host> island = List.of(old.host(), group.sentinels().getLast().host());
    List<Host> rest = group.all().stream().map(Server::host).filter(h -> !island.contains(h)).toList();

    try (RespClient writer = old.connect()) {
      network.cut(Network.Link.between(island, rest));
      writer.send("SET", "stranded", "1");
      assertClosedWithoutReply(writer);
    }
    Server successor = awaitSuccessorOf(old, group);
    ledger.write();
    assertThat(successor.call("SET", "owner", "new").text()).isEqualTo("OK");
    try (RespClient reader = old.connect()) {
      reader.send("GET", "owner");
      assertClosedWithoutReply(reader);
    }

    network.heal();
    ledger.assertIntact();
    assertThat(old.info("role")).isEqualTo("slave");
    assertThat(old.call("MGET", "owner", "stranded").texts()).containsExactly("new", "");
  }

  @Test
  void fault10ThePrimarysNameStopsResolving() {
    Names names = new Names(folder);
    Group group = named(names).start();
    failsOverAfter(names::forgetAll, group);
    group.sentinels().getFirst().awaitOutput("does not resolve");
  }

  @Test
  void fault10LookingUpANameTakesForEver() {
    Names names = new Names(folder);
    failsOverAfter(names::hang, named(names).start());
  }

  @Test
  void fault11EverythingRestartsOnNewAddressesUnderTheSameNames() {
    Names names = new Names(folder);
    Network network = processes.network();
    Group group = named(names).on(network).nodeOptions("--appendonly", "yes").start();
    for (Server node : group.nodes()) {
      node.addOptions("--replica-announce-ip", names.of(node.host()));
      node.call("CONFIG", "SET", "replica-announce-ip", names.of(node.host()));
    }
    Faults.failOver(group);
    Ledger ledger = new Ledger(group);
    ledger.assertIntact();

    group.all().forEach(Server::kill);
    for (Server server : group.all()) {
      Host next = network.addHost();
      names.transfer(server.host(), next);
      server.moveTo(next);
    }
    group.all().forEach(Server::relaunch);
    group.all().forEach(Server::awaitReady);
    ledger.assertIntact();
  }

  @Test
  void fault12ANodeOfAnotherGroupTakesOverThePrimarysAddress() {
    Group ours = pair().sentinelLines(Faults.NEVER_DOWN).start();
    Ledger ourWrites = new Ledger(ours);
    Server stranger = ours.primary();
    List<Server> survivors = ours.all().stream().filter(server -> server != stranger).toList();
    survivors.forEach(server -> server.signal("STOP"));
    Faults.restartEmpty(stranger);
    String monitor = "sentinel monitor %s %s %d 1".formatted(Group.NAME, Server.HOST, stranger.port());
    Group theirs = new Group(List.of(stranger), List.of(processes.sentinel(monitor, Faults.NEVER_DOWN)));
    Ledger theirWrites = new Ledger(theirs);
    survivors.forEach(server -> server.signal("CONT"));

    Server successor = awaitSuccessorOf(stranger, ours);
    assertThat(ourWrites.write()).isSameAs(successor);
    ourWrites.assertHeldBy(successor);
    assertThat(theirWrites.heldBy(successor)).isEmpty();
    theirWrites.assertIntact();
    assertThat(ourWrites.heldBy(stranger)).isEmpty();
    assertThat(theirs.epoch()).isEqualTo(1);
    assertThat(Faults.fullSyncsBy(List.of(stranger, successor))).isZero();
  }

  @Test
  void fault13ClientsReachTheNodesThroughNat() throws IOException {
    // Nothing listens there, so the group works only if its members keep to their own addresses.
    String outside = "127.0.0.2";
    Group group =
        pair()
            .nodeOptions("--replica-announce-ip", outside)
            .sentinelLines("sentinel announce-ip " + outside)
            .start();
    Ledger ledger = new Ledger(group);
    Server old = group.primary();
    Server heir = group.replicas().getFirst();
    Server sentinel = group.sentinels().getFirst();
    assertThat(sentinel.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", Group.NAME).texts())
        .containsExactly(outside, "" + old.port());
    for (String members : List.of("REPLICAS", "SENTINELS")) {
      assertThat(sentinel.call("SENTINEL", members, Group.NAME).elements())
          .allSatisfy(member -> assertThat(member.texts()).containsSequence("ip", outside));
    }

    try (RespClient events = sentinel.connect()) {
      events.call("SUBSCRIBE", "+switch-master");
      Faults.failOver(group);
      assertThat(events.receive().texts().getLast())
          .isEqualTo("%s %s %d %s %d", Group.NAME, outside, old.port(), outside, heir.port());
    }
    ledger.assertIntact();
    assertThat(old.info("master_host")).isEqualTo(Server.HOST);
  }

  private Layout pair() {
    return Faults.layout(processes).replicas(1);
  }

  private Layout named(Names names) {
    return pair()
        .environment(names.environment())
        .naming(names::of)
        .sentinelLines("sentinel resolve-hostnames yes");
  }

  /** An open stream needs no name, so the primary's process goes too, as it does with its pod. */
  private static void failsOverAfter(Runnable breakNames, Group group) {
    Ledger ledger = new Ledger(group);
    Server old = group.primary();
    breakNames.run();
    Faults.assertUndisturbed(group, Names.CACHE_LIFE);
    old.kill();
    Server successor = awaitSuccessorOf(old, group);
    assertThat(ledger.write()).isSameAs(successor);
    ledger.assertHeldBy(successor);
    eventually("the old primary counts as down")
        .untilAsserted(
            () ->
                assertThat(group.sentinels().getFirst().call("SENTINEL", "REPLICAS", Group.NAME).elements().getFirst().texts())
                    .anyMatch(field -> field.startsWith("s_down")));
  }
}
