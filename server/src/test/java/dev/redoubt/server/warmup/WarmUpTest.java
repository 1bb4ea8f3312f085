package dev.redoubt.server.warmup;

import static dev.redoubt.server.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.redoubt.protocol.resp.Fields;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.server.TestNode;
import dev.redoubt.server.net.ClientTransport;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class WarmUpTest {
  @Test
  void everyRequestOfTheDrillSucceedsOnAStandInThatLetsNobodyElseIn() throws IOException {
    try (StandIn standIn = new StandIn(ClientTransport.choose(true));
        RespClient client = standIn.connect();
        Drill drill = new Drill(standIn)) {
      for (int round = 0; round < 20; round++) {
        standIn.actAsMember(round % 2 == 0);
        drill.runRound();
      }

      assertThat(client.call("XLEN", "activity").text()).isEqualTo("25");
      client.call("RESET");
      assertThat(client.call("DBSIZE").text()).startsWith("NOAUTH");
      await()
          .untilAsserted(() -> assertThatIOException().isThrownBy(() -> standIn.connect().close()));
    }
  }

  @Test
  void onlyAReplicaWarmsUpAndAPromotionEndsIt() throws IOException {
    try (TestNode primary = new TestNode();
        TestNode node = new TestNode("--replica-warm-up-delay", "0")) {
      assertThat(state(node)).isEqualTo("off");

      node.ask("REPLICAOF 127.0.0.1 " + primary.endpoint().port());
      await().until(() -> state(node).equals("pending"));
      node.ask("REPLICAOF NO ONE");

      await().until(() -> state(node).equals("off"));
      assertThat(node.ask("DBSIZE")).isEqualTo("0");
    }
  }

  @Test
  void itCanBeTurnedOff() throws IOException {
    try (TestNode primary = new TestNode();
        TestNode node =
            new TestNode(
                "--replica-warm-up-delay",
                "-1",
                "--replicaof",
                "127.0.0.1 " + primary.endpoint().port())) {
      assertThat(state(node)).isEqualTo("off");
    }
  }

  private static String state(TestNode node) {
    return Fields.ofInfo(node.ask("INFO replication")).text("warm_up");
  }
}
