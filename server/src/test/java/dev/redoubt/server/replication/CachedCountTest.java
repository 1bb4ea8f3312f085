package dev.redoubt.server.replication;

import static dev.redoubt.server.replication.Nodes.assertConverges;
import static dev.redoubt.server.replication.Nodes.awaitInfo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code PFCOUNT} is a read that keeps its result in the value, but only where writes may run. */
class CachedCountTest {
  private static final String IS_STALE = "GETBIT seen 120";

  @RegisterExtension final Nodes nodes = new Nodes();
  private TestNode primary;
  private TestNode replica;

  @BeforeEach
  void addElements() {
    primary = nodes.start();
    replica = nodes.replicaOf(primary.endpoint());
    primary.ask("PFADD seen a b c");
    assertConverges(replica, primary);
  }

  @Test
  void aReplicaCachesOnlyWhatItsPrimaryDoes() {
    assertThat(replica.ask("PFCOUNT seen")).isEqualTo("3");
    assertThat(replica.ask(IS_STALE)).isEqualTo("1");

    assertThat(primary.ask("PFCOUNT seen")).isEqualTo("3");
    assertConverges(replica, primary);
    assertThat(replica.ask(IS_STALE)).isEqualTo("0");
  }

  @Test
  void countingWaitsWhileWritesArePaused() throws IOException {
    primary.ask("CLIENT PAUSE 600000 WRITE");
    RespClient counter = primary.connect();
    counter.send("PFCOUNT", "seen");
    counter.flush();
    awaitInfo(primary, "blocked_clients", "1");
    assertThat(primary.ask(IS_STALE)).isEqualTo("1");
    primary.ask("CLIENT UNPAUSE");
    assertThat(counter.receive().number()).isEqualTo(3);
    assertConverges(replica, primary);
  }
}
