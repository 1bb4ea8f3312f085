package dev.redoubt.server.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.TestNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CollectionEffectsTest {
  @RegisterExtension final Nodes nodes = new Nodes();

  @Test
  void writesThatAnotherServerCouldNotRepeatAreLoggedAsPlainOnes() {
    TestNode primary = nodes.start();
    TestNode replica = nodes.replicaOf(primary.endpoint());
    List.of(
            "SADD some a b c d e f g h i j k l",
            "SPOP some",
            "SPOP some 5",
            "SADD all 1 2",
            "SPOP all 2",
            "HDECRBY h n 7",
            "HINCRBYFLOAT h x 0.1",
            "HINCRBYFLOAT h y 1e2",
            "HGETDEL h FIELDS 2 missing x")
        .forEach(primary::ask);

    Nodes.assertConverges(replica, primary);
    assertThat(replica.ask("HGETALL h")).isEqualTo("[n, -7, y, 100]");
    assertThat(replica.ask("INFO commandstats"))
        .contains("_srem:calls=2,", "_del:calls=1,", "_hincrby:calls=1,", "_hset:calls=2,")
        .doesNotContain("spop", "hdecrby", "hincrbyfloat", "hgetdel");
  }

  @Test
  void aGroupsCountOfEntriesReadIsThePrimarysEvenPastWhatWasAdded() {
    TestNode primary = nodes.start();
    TestNode replica = nodes.replicaOf(primary.endpoint());
    List.of(
            "XADD x 1 f v",
            "XADD x 2 f v",
            "XGROUP CREATE x idle 1 ENTRIESREAD 99",
            "XGROUP CREATE x reading 0",
            "XGROUP SETID x reading 1 ENTRIESREAD 99",
            "XREADGROUP GROUP reading c STREAMS x >")
        .forEach(primary::ask);

    Nodes.assertConverges(replica, primary);
    assertThat(replica.ask("XINFO GROUPS x")).contains("entries-read, 2,", "entries-read, 3,");
  }
}
