package dev.redoubt.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Host;
import dev.redoubt.it.support.Network;
import dev.redoubt.it.support.Patience;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.auth.Credentials;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Processes with no password, as another machine finds them. */
class ProtectedModeIT {
  @RegisterExtension final Processes processes = new Processes();

  @Test
  void aStrangerMayAskASentinelAndNothingMore() throws IOException {
    Network network = processes.network();
    Host stranger = network.addHost();
    assumeFalse(
        InetAddress.ofLiteral(stranger.address()).isLoopbackAddress(), "needs network namespaces");
    // The nodes' password is all that these sentinels know each other by.
    Group group =
        processes
            .layout()
            .replicas(0)
            .on(network)
            .signingInAs(new Credentials("", "hush"))
            .nodeOptions("--protected-mode", "yes", "--requirepass", "hush")
            .sentinelLines("protected-mode yes", "sentinel auth-pass " + Group.NAME + " hush")
            .start();

    try (RespClient client =
        stranger.connect(group.sentinels().getFirst().endpoint(), Patience.TIMEOUT)) {
      assertThat(client.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", Group.NAME).texts()).hasSize(2);
      for (String order :
          List.of(
              "SENTINEL FAILOVER g",
              "SENTINEL REMOVE g",
              "SENTINEL CONFIG GET *",
              "ACL SETUSER u",
              "CLIENT KILL ID 1",
              "SHUTDOWN")) {
        assertThat(client.call(order.split(" ")).text())
            .as(order)
            .startsWith("DENIED")
            .contains("protected-mode no");
      }
    }

    Server node = group.primary();
    node.call("CONFIG", "SET", "requirepass", "");
    try (RespClient client = stranger.connect(node.endpoint(), Patience.TIMEOUT)) {
      assertThat(client.receive().text()).startsWith("DENIED");
    }
  }
}
