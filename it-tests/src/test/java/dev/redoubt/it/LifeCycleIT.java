package dev.redoubt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Child;
import dev.redoubt.it.support.FreePorts;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Programs;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How a process starts, fails to start and stops. */
class LifeCycleIT {
  @RegisterExtension final Processes processes = new Processes();

  @Test
  void sigtermIsACleanStop() {
    Server node = processes.node();

    assertThat(node.stop()).isZero();
    assertThat(node.output()).doesNotContain("Exception", "WARNING");
  }

  @Test
  void shutdownEndsTheProcess() throws IOException {
    Server node = processes.node();
    try (RespClient client = node.connect()) {
      client.send("SHUTDOWN");
      client.flush();

      assertThat(node.awaitExit()).isZero();
    }
  }

  @Test
  void argumentsArriveUntouched() {
    String password = "@pass word -h";
    Server node = processes.node("--requirepass", password);

    assertThat(node.call("AUTH", password).text()).isEqualTo("OK");
  }

  @Test
  void aTakenPortIsNamedInOneLine() throws IOException {
    try (var taken = new ServerSocket(FreePorts.next())) {
      String port = String.valueOf(taken.getLocalPort());
      Child node = processes.run(Programs.redoubt(), "server", "--port", port);

      assertThat(node.awaitExit()).isOne();
      assertThat(node.output()).hasLineCount(1).startsWith("redoubt: ").contains(port);
    }
  }

  @Test
  void aMistakenSettingIsNamedInOneLine() {
    Child node = processes.run(Programs.redoubt(), "server", "--databases", "many");

    assertThat(node.awaitExit()).isOne();
    assertThat(node.output()).hasLineCount(1).startsWith("redoubt: ").contains("databases");
  }
}
