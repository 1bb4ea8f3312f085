package dev.redoubt.server.replication;

import static dev.redoubt.server.Patience.eventually;
import static dev.redoubt.server.replication.Nodes.assertConverges;
import static dev.redoubt.server.replication.Nodes.assertSyncs;
import static dev.redoubt.server.replication.Nodes.awaitInfo;
import static dev.redoubt.server.replication.Nodes.follow;
import static dev.redoubt.server.replication.Nodes.info;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Full and partial syncs between real nodes. */
class SyncTest {
  private static final int MB = 1024 * 1024;
  private static final String[] TIGHT_LIMIT = {"client-output-buffer-limit", "replica 1mb 0 0"};

  @RegisterExtension final Nodes nodes = new Nodes();
  private final TestNode primary =
      nodes.start("--repl-backlog-size", "1mb", "--rdbcompression", "no");

  @Test
  void fullSyncUnderMoreWritesThanTheLimitFinishesOnceWithTheSameData() throws IOException {
    configure(primary, TIGHT_LIMIT);
    RandomWrites writes = new RandomWrites(primary, 1);
    writes.send(20);
    fill("before", 600, MB / 16);
    Cable cable = nodes.cableTo(primary);
    cable.allow(MB);
    TestNode replica = nodes.start();
    follow(replica, cable.endpoint());
    awaitInfo(replica, "loading", "1");

    writes.send(20);
    fill("during", 32, MB / 16);
    assertThat(replica.ask("GET before0")).startsWith("LOADING");
    assertThat(info(primary, "slave0")).contains("state=send_bulk");
    cable.mend();
    writes.send(20);

    assertConverges(replica, primary);
    assertSyncs(primary, 1, 0);
  }

  @Test
  void writesDuringAStalledSyncWaitOnDisk() throws IOException {
    configure(primary, "client-output-buffer-limit", "replica 4mb 0 0");
    Cable cable = nodes.cableTo(primary);
    TestNode replica = stallWithinASnapshot(cable);

    for (int round = 0; round < 16; round++) {
      fill("during", 16, MB / 16 - round);
      primary.ask("RPUSH rounds " + round);
    }
    awaitBacklogBelow(6 * MB);
    cable.mend();
    assertConverges(replica, primary);
    assertSyncs(primary, 1, 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SAVE", "FLUSHALL"})
  void noClientWaitsForAStalledSync(String command) throws IOException {
    configure(primary, "appendonly", "no");
    configure(primary, "rdbcompression", "yes");
    byte[] noise = new byte[12_000];
    new Random(1).nextBytes(noise);
    primary.call(
        "EVAL",
        "for i = 1, 1000 do redis.call('set', i, ARGV[1]) end",
        "0",
        HexFormat.of().formatHex(noise));
    Cable cable = nodes.cableTo(primary);
    TestNode replica = stallWithinASnapshot(cable);

    assertThat(primary.ask(command)).isEqualTo("OK");
    cable.mend();
    assertConverges(replica, primary);
    assertSyncs(primary, 1, 0);
  }

  @Test
  void aStalledSyncEndsAtTheSpillLimit() throws IOException {
    configure(primary, TIGHT_LIMIT);
    configure(primary, "repl-spill-limit", "2mb");
    stallWithinASnapshot(nodes.cableTo(primary));

    eventually(
        () -> {
          fill("key", 16, MB / 16);
          assertThat(info(primary, "connected_slaves")).isEqualTo("0");
        });
  }

  @Test
  void byDefaultAReplicaThatWasAwayUnderLoadResumes() throws IOException {
    configure(primary, "repl-backlog-size", "0");
    Cable cable = nodes.cableTo(primary);
    TestNode replica = nodes.replicaOf(cable.endpoint());
    awaitInfo(primary, "repl_backlog_size", String.valueOf(32 * MB));
    cable.cut();
    awaitInfo(primary, "repl_backlog_size", String.valueOf(256 * MB));
    for (int round = 0; round < 48; round++) {
      fill("missed", 1, MB);
    }
    cable.mend();

    assertConverges(replica, primary);
    assertSyncs(primary, 1, 1);
  }

  @Test
  void replicasThatArriveTogetherAllGetTheData() throws IOException {
    RandomWrites writes = new RandomWrites(primary, 2);
    writes.send(10);
    String address = primary.endpoint().host() + " " + primary.endpoint().port();
    TestNode first = nodes.start("--replicaof", address);
    TestNode second = nodes.start("--slaveof", "localhost " + primary.endpoint().port());
    writes.send(30);

    assertConverges(first, primary);
    assertConverges(second, primary);
    assertSyncs(primary, 2, 0);
  }

  @Test
  void aLinkCutWithinACommandResumes() throws IOException {
    Cable cable = nodes.cableTo(primary);
    TestNode replica = nodes.replicaOf(cable.endpoint());
    RandomWrites writes = new RandomWrites(primary, 3);
    writes.send(5);
    assertConverges(replica, primary);

    cutWithinACommand(cable, replica);
    writes.send(5);
    cable.mend();

    assertConverges(replica, primary);
    assertSyncs(primary, 1, 1);
  }

  @Test
  void aReplicaThatMissedMoreThanTheBacklogReloads() throws IOException {
    Cable cable = nodes.cableTo(primary);
    primary.ask("SET gone soon");
    TestNode replica = nodes.replicaOf(cable.endpoint(), "--appendonly", "no");
    cable.cut();
    awaitInfo(primary, "connected_slaves", "0");
    primary.ask("DEL gone");
    fill("missed", 3, MB);
    cable.mend();

    assertConverges(replica, primary);
    assertSyncs(primary, 2, 0);
    assertThat(info(primary, "sync_partial_err")).isEqualTo("1");
  }

  @Test
  void afterAPromotionTheOldPrimaryAndALaggingReplicaResume() throws IOException {
    Cable cable = nodes.cableTo(primary);
    TestNode heir = nodes.replicaOf(primary.endpoint());
    TestNode laggard = nodes.replicaOf(cable.endpoint());
    cutWithinACommand(cable, laggard);
    new RandomWrites(primary, 4).send(5);
    assertConverges(heir, primary);

    assertThat(heir.ask("REPLICAOF NO ONE")).isEqualTo("OK");
    new RandomWrites(heir, 5).send(5);
    assertThat(info(heir, "master_replid2")).isEqualTo(info(primary, "master_replid"));
    follow(laggard, heir.endpoint());
    follow(primary, heir.endpoint());

    assertConverges(laggard, heir);
    assertConverges(primary, heir);
    assertSyncs(heir, 0, 2);
  }

  @Test
  void anOldPrimaryThatWroteOnReloads() {
    TestNode heir = nodes.replicaOf(primary.endpoint());
    heir.ask("REPLICAOF NO ONE");
    heir.ask("SET kept " + "x".repeat(100));
    primary.ask("SET lost 1");
    follow(primary, heir.endpoint());

    assertConverges(primary, heir);
    assertSyncs(heir, 1, 0);
  }

  @Test
  void aChainPassesOnTheStreamWithItsSelectedDatabase() throws IOException {
    TestNode middle = nodes.replicaOf(primary.endpoint());
    primary.ask("SELECT 2");
    primary.ask("SET early 1");
    eventually(() -> assertThat(info(middle, "db2")).startsWith("keys=1"));
    TestNode last = nodes.replicaOf(middle.endpoint());
    primary.ask("SET late 2");
    new RandomWrites(primary, 6).send(10);
    assertConverges(last, primary);

    middle.ask("REPLICAOF NO ONE");
    new RandomWrites(middle, 7).send(5);
    assertConverges(last, middle);
    assertSyncs(middle, 1, 1);
  }

  @Test
  void aValueLargerThanTheBacklogAndTheLimitBreaksNothing() {
    configure(primary, TIGHT_LIMIT);
    TestNode replica = nodes.replicaOf(primary.endpoint());
    assertThat(primary.ask("WAIT 1 0")).isEqualTo("1");
    fill("huge", 1, 12 * MB);

    assertConverges(replica, primary);
    assertSyncs(primary, 1, 0);
    awaitBacklogBelow(2 * MB);
  }

  @Test
  void aReplicaThatTakesNothingIsDroppedAtItsLimit() throws IOException {
    configure(primary, TIGHT_LIMIT);
    Cable cable = nodes.cableTo(primary);
    nodes.replicaOf(cable.endpoint());
    cable.allow(0);

    eventually(
        () -> {
          fill("key", 16, MB / 16);
          assertThat(info(primary, "connected_slaves")).isEqualTo("0");
        });
    awaitBacklogBelow(2 * MB);
  }

  @Test
  void aSilentPrimaryIsGivenUp() throws IOException {
    Cable cable = nodes.cableTo(primary);
    TestNode replica = nodes.replicaOf(cable.endpoint());
    cable.allow(0);
    configure(replica, "repl-timeout", "1");

    awaitInfo(replica, "master_link_status", "down");
  }

  @Test
  void halfASnapshotIsNeitherServedNorResumedFrom() throws IOException {
    fill("key", 100, MB / 16);
    Cable cable = nodes.cableTo(primary);
    TestNode replica = cutWithinASnapshot(cable);
    assertThat(replica.ask("GET key0")).startsWith("LOADING");
    assertThat(info(replica, "repl_backlog_active")).isEqualTo("0");

    cable.mend();
    assertConverges(replica, primary);
    assertSyncs(primary, 2, 0);
  }

  @Test
  void aReplicaPromotedWithHalfASnapshotIsEmpty() throws IOException {
    fill("key", 100, MB / 16);
    TestNode replica = cutWithinASnapshot(nodes.cableTo(primary));

    assertThat(replica.ask("REPLICAOF NO ONE")).isEqualTo("OK");
    assertThat(replica.ask("DBSIZE")).isEqualTo("0");
    assertThat(info(replica, "master_replid2")).matches("0+");
  }

  @Test
  void aSnapshotThatCannotBeLoadedLeavesNoKeys() {
    primary.ask("SET fits 1");
    primary.ask("SELECT 2");
    primary.ask("SET beyond 1");
    TestNode replica = nodes.start("--databases", "2");
    follow(replica, primary.endpoint());
    awaitInfo(replica, "loading", "1");
    awaitInfo(primary, "connected_slaves", "0");

    assertThat(replica.ask("GET fits")).startsWith("LOADING");
    replica.ask("REPLICAOF NO ONE");
    assertThat(replica.ask("DBSIZE")).isEqualTo("0");
  }

  @Test
  void killingEitherEndOfALinkMakesItResume() {
    TestNode replica = nodes.replicaOf(primary.endpoint());
    assertThat(primary.ask("CLIENT KILL TYPE replica")).isEqualTo("1");
    primary.ask("SET first 1");
    awaitInfo(primary, "sync_partial_ok", "1");
    primary.ask("SET second 1");
    assertConverges(replica, primary);

    assertThat(replica.ask("CLIENT KILL TYPE master")).isEqualTo("1");
    awaitInfo(primary, "sync_partial_ok", "2");
    primary.ask("SET third 1");
    assertConverges(replica, primary);
    assertSyncs(primary, 1, 2);
  }

  private TestNode stallWithinASnapshot(Cable cable) {
    for (int i = 0; i < 100; i++) {
      primary.ask("SET small" + i + " " + i);
    }
    cable.allow(500);
    TestNode replica = nodes.start();
    follow(replica, cable.endpoint());
    awaitInfo(replica, "loading", "1");
    return replica;
  }

  private TestNode cutWithinASnapshot(Cable cable) throws IOException {
    cable.allow(MB);
    TestNode replica = nodes.start();
    follow(replica, cable.endpoint());
    eventually(() -> assertThat(info(replica, "db0")).startsWith("keys="));
    cable.cut();
    awaitInfo(replica, "db0", "");
    return replica;
  }

  private void cutWithinACommand(Cable cable, TestNode replica) throws IOException {
    cable.allow(500);
    fill("cut", 1, 1000);
    eventually(
        () ->
            assertThat(Long.parseLong(info(replica, "slave_read_repl_offset")))
                .isGreaterThan(Long.parseLong(info(replica, "slave_repl_offset")) + 400));
    cable.cut();
  }

  private void awaitBacklogBelow(long bytes) {
    eventually(
        () -> assertThat(Long.parseLong(info(primary, "repl_backlog_histlen"))).isLessThan(bytes));
  }

  private void fill(String prefix, int keys, int valueBytes) {
    for (int i = 0; i < keys; i++) {
      String value = Character.toString('a' + i % 26).repeat(valueBytes);
      assertThat(primary.call("SET", prefix + i, value).text()).isEqualTo("OK");
    }
  }

  private static void configure(TestNode node, String... setting) {
    assertThat(node.call("CONFIG", "SET", setting[0], setting[1]).text()).isEqualTo("OK");
  }
}
