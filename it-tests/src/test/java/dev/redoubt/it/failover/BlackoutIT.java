package dev.redoubt.it.failover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@link RestartFaultsIT} has the same fault with logs, and with three sentinels. */
final class BlackoutIT {
  @RegisterExtension final Processes processes = new Processes();

  @Test
  void fault05WithPersistenceOffTheGroupReturnsEmpty() {
    Group group = processes.layout().replicas(1).sentinels(1).nodeOptions("--save", "").start();
    Ledger before = new Ledger(group);

    group.all().forEach(Server::kill);
    group.all().reversed().forEach(Server::relaunch);
    group.all().forEach(Server::awaitReady);

    new Ledger(group).assertIntact();
    assertThat(before.heldBy(group.primary())).isEmpty();
  }
}
