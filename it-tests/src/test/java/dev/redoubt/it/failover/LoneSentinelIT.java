package dev.redoubt.it.failover;

import static dev.redoubt.it.support.Patience.NEVER_MILLIS;
import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

final class LoneSentinelIT {
  private static final String PASSWORD = "pass wörd";

  @RegisterExtension final Processes processes = new Processes();

  @Test
  void onlyASentinelWithThePasswordGivesANodeItsRole() throws IOException {
    Server node = processes.quickNode("--requirepass", PASSWORD, "--sentinel-managed", "yes");
    String monitor = "sentinel monitor g " + Server.HOST + " " + node.port() + " 1";

    String patient = "sentinel down-after-milliseconds g " + NEVER_MILLIS;
    Server stranger = processes.sentinel(monitor, "sentinel auth-pass g wrong");
    stranger.awaitOutput("Cannot use " + node.endpoint() + ": WRONGPASS");
    assertThat(call(node, "SET", "k", "v").text()).startsWith("MASTERDOWN");
    assertThat(call(node, "GET", "k").text()).startsWith("MASTERDOWN");
    stranger.kill();

    Server sentinel =
        processes.sentinel(monitor, patient, "sentinel auth-pass g \"" + PASSWORD + "\"");
    eventually("the node takes writes").until(() -> !call(node, "SET", "k", "v").isError());

    // Both remember the group: the node waits again, and the sentinel gives it a new epoch.
    sentinel.kill();
    node.restart();
    assertThat(call(node, "SET", "k", "v").text()).startsWith("MASTERDOWN");
    sentinel.restart();
    eventually("the node takes writes again").until(() -> !call(node, "SET", "k", "v").isError());
    assertThat(call(node, "INFO", "replication").text()).contains("group_epoch:2");
  }

  private static RespValue call(Server node, String... words) throws IOException {
    try (RespClient client = node.connect()) {
      client.call("AUTH", PASSWORD);
      return client.call(words);
    }
  }
}
