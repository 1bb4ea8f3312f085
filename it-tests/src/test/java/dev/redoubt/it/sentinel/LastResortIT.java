package dev.redoubt.it.sentinel;

import static dev.redoubt.it.sentinel.Asking.ask;
import static dev.redoubt.it.sentinel.Asking.awaitField;
import static dev.redoubt.it.sentinel.Asking.order;
import static dev.redoubt.it.sentinel.Asking.words;
import static dev.redoubt.it.support.Patience.NEVER_MILLIS;
import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

final class LastResortIT {
  @RegisterExtension final Processes processes = new Processes();

  @Test
  void aWaitingGroupSaysForWhomAndGoesOnWhenTheLossIsAccepted() {
    Server primary = processes.quickNode("--requirepass", "p", "--masterauth", "p");
    Server replica =
        processes.quickNode("--masterauth", "p", "--replicaof", Server.HOST, "" + primary.port());
    Server sentinel = processes.sentinel();
    order(sentinel, "MONITOR", words(primary) + " 1");
    order(sentinel, "SET", "down-after-milliseconds " + NEVER_MILLIS);
    eventually("it says what is wrong")
        .until(() -> Asking.primary(sentinel).get("failover-summary").contains("NOAUTH"));
    order(sentinel, "SET", "auth-pass p");
    awaitField(sentinel, "failover-outlook", "ready");

    replica.kill();
    awaitField(sentinel, "num-in-sync", 0);
    awaitField(sentinel, "failover-outlook", "no-replica");
    primary.kill();
    replica.restart();
    eventually("it names the node, and the way on")
        .untilAsserted(
            () ->
                assertThat(Asking.primary(sentinel).get("failover-summary"))
                    .contains(primary.endpoint() + " was in sync", "ALLOW-DATA-LOSS"));
    assertThat(ask(sentinel, "FAILOVER", "").text()).startsWith("NOGOODSLAVE");

    Asking.failOver(sentinel, "TO " + words(replica) + " ALLOW-DATA-LOSS");
    eventually("the replica takes writes").until(() -> !replica.call("SET", "k", "v").isError());
    awaitField(sentinel, "num-slaves", 1);
    // A reset that a slow disk holds up for seconds is dropped.
    eventually("the old primary is forgotten")
        .untilAsserted(
            () -> {
              sentinel.call("SENTINEL", "RESET", "*");
              assertThat(Asking.primary(sentinel)).containsEntry("num-slaves", "0");
            });
  }
}
