package dev.redoubt.server.replication;

import static dev.redoubt.server.replication.Nodes.awaitInfo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WaitAofTest {
  @RegisterExtension final Nodes nodes = new Nodes();
  private final TestNode primary = nodes.start("--appendonly", "yes");

  @Test
  void onlyLogsThatHoldTheWriteCount() throws IOException {
    Cable cable = nodes.cableTo(primary);
    nodes.replicaOf(primary.endpoint(), "--appendonly", "no");
    nodes.replicaOf(cable.endpoint(), "--appendonly", "yes");
    primary.ask("SET a b");
    assertThat(primary.ask("WAITAOF 1 1 0")).isEqualTo("[1, 1]");

    cable.allow(0);
    primary.ask("SET a c");
    assertThat(primary.ask("WAITAOF 1 0 0")).isEqualTo("[1, 0]");
    assertThat(primary.ask("WAITAOF 1 1 20")).isEqualTo("[1, 0]");
    cable.mend();
    assertThat(primary.ask("WAITAOF 1 1 0")).isEqualTo("[1, 1]");
  }

  @Test
  void turningTheLogOffEndsAWaitForIt() throws IOException {
    RespClient waiter = primary.connect();
    waiter.call("SET", "a", "b");
    primary.ask("SET a c");
    primary.ask("WAITAOF 1 0 0");
    waiter.send("WAITAOF", "1", "1", "0");
    waiter.flush();
    awaitInfo(primary, "blocked_clients", "1");
    primary.ask("CONFIG SET appendonly no");

    assertThat(waiter.receive().text()).endsWith("appendonly is disabled.");
    assertThat(primary.ask("WAITAOF 1 0 0")).endsWith("appendonly is disabled.");
    assertThat(primary.ask("WAITAOF 0 0 0")).isEqualTo("[0, 0]");
  }

  @Test
  void mistakesGetRedisErrors() {
    assertThat(primary.ask("WAITAOF 2 0 0")).endsWith("value must between 0 and 1");
    assertThat(primary.ask("WAITAOF 0 -1 0")).endsWith("must be positive");
    assertThat(primary.ask("WAITAOF 0 1 -1")).isEqualTo("ERR timeout is negative");
    assertThat(nodes.replicaOf(primary.endpoint()).ask("WAITAOF 0 0 0"))
        .startsWith("ERR WAITAOF cannot be used with replica instances.");
  }
}
