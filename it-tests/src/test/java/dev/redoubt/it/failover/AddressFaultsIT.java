package dev.redoubt.it.failover;

import static dev.redoubt.it.failover.Faults.awaitSuccessorOf;
import static dev.redoubt.it.support.Patience.NEVER_MILLIS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Layout;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Addresses that change hands, or mean something else to clients. */
@EnabledOnOs(OS.LINUX)
final class AddressFaultsIT {
  @RegisterExtension final Processes processes = new Processes();

  @Test
  void fault12ANodeOfAnotherGroupTakesOverThePrimarysAddress() {
    Group ours = pair().sentinels(1).start();
    Ledger ourWrites = new Ledger(ours);
    Server stranger = ours.primary();
    List<Server> survivors = ours.all().stream().filter(server -> server != stranger).toList();
    survivors.forEach(server -> server.signal("STOP"));
    Faults.restartEmpty(stranger);
    String monitor =
        "sentinel monitor %s %s %d 1".formatted(Group.NAME, Server.HOST, stranger.port());
    String patient = "sentinel down-after-milliseconds " + Group.NAME + " " + NEVER_MILLIS;
    Group theirs = new Group(List.of(stranger), List.of(processes.sentinel(monitor, patient)));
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
            .sentinels(2)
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
    return processes.layout().replicas(1);
  }
}
