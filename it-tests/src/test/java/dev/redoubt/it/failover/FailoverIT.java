package dev.redoubt.it.failover;

import static dev.redoubt.it.support.Patience.eventually;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import com.google.common.io.Closer;
import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One group goes through every test, and each leaves it with all its processes running. */
final class FailoverIT {

  @RegisterExtension static final Processes processes = new Processes();
  private static Group group;
  private Server primary;

  @BeforeAll
  static void startGroup() {
    group = processes.group(2);
  }

  @BeforeEach
  void awaitWholeGroup() {

    group.awaitWhole();
    primary = group.primary();
  }

  @Test
  void everyAcknowledgedWriteSurvivesTheDeathOfThePrimary() throws Exception {
    Set<String> acknowledged = writeAcross(primary::kill);
    assertHolds(group.primary(), acknowledged);

    primary.restart();
    group.awaitWhole();
    assertThat(primary.info("master_port")).isEqualTo(String.valueOf(group.primary().port()));
    eventually("the old primary has applied it all")
        .untilAsserted(() -> assertHolds(primary, acknowledged));
  }

  @Test
  void aPlannedFailoverLosesNothingAndNeedsNoFullSync() throws Exception {
    long fullSyncs = fullSyncs();
    Server asked = group.sentinels().getLast();
    Set<String> acknowledged = writeAcross(() -> asked.insist("SENTINEL", "FAILOVER", Group.NAME));
    assertHolds(group.primary(), acknowledged);
    group.awaitWhole();
    assertThat(fullSyncs()).isEqualTo(fullSyncs);
  }

  @Test
  void aReplyWaitsUntilEveryInSyncReplicaHasTheWrite() throws IOException {
    Server replica = group.nodes().stream().filter(node -> node != primary).findAny().orElseThrow();
    long offset = logEnd();
    replica.signal("STOP");
    try (Closer connections = Closer.create()) {
      // With no lease for long the primary sends its clients away, maybe before one has written.
      List<RespClient> clients = new ArrayList<>();
      eventually("the write is applied")
          .until(
              () -> {
                clients.add(connections.register(primary.connect()));
                clients.getLast().send("SET", "doubtful", "x".repeat(1_000));
                clients.getLast().flush();
                return logEnd() > offset + 1_000;
              });
      clients.addFirst(connections.register(primary.connect()));
      clients.getFirst().send("GET", "doubtful");

      clients.forEach(Faults::assertClosedWithoutReply);
    } finally {
      replica.signal("CONT");
    }
    eventually("the write commits")
        .until(() -> primary.call("STRLEN", "doubtful").number() == 1_000);
  }

  @Test
  void replicaofIsRefusedWithDirections() {
    for (Server node : group.nodes()) {
      assertThat(node.call("REPLICAOF", "NO", "ONE").text())
          .startsWith("ERR Sentinels manage this node")
          .contains("SENTINEL FAILOVER", "DETACH");
    }
  }

  /** Returns what the clients had acknowledged before, during and after the fault. */
  private Set<String> writeAcross(Runnable fault) throws Exception {
    try (Writer jedis = Writer.jedis(group);
        Writer lettuce = Writer.lettuce(group);
        Writer redisson = Writer.redisson(group);
        Writer spring = Writer.spring(group)) {
      List<Writer> writers = List.of(jedis, lettuce, redisson, spring);
      writers.forEach(Writer::start);
      writers.forEach(Writer::awaitMoreWrites);
      try (RespClient events = group.sentinels().getFirst().connect()) {
        events.call("SUBSCRIBE", "+switch-master");
        fault.run();
        String announced = events.receive().texts().getLast();
        assertThat(group.primary()).isNotSameAs(primary);
        assertThat(announced.split(" ", -1))
            .containsExactly(
                Group.NAME,
                Server.HOST,
                "" + primary.port(),
                Server.HOST,
                "" + group.primary().port());
      }
      writers.forEach(Writer::awaitMoreWrites);
      return writers.stream().flatMap(writer -> writer.acknowledged().stream()).collect(toSet());
    }
  }

  private static void assertHolds(Server node, Set<String> acknowledged) {
    Set<String> held = Set.copyOf(node.insist("SMEMBERS", Writer.KEY).texts());
    assertThat(Sets.difference(acknowledged, held)).as("lost by %s", node).isEmpty();
  }

  /** {@code ROLE} shows no data, so it is answered even while nothing commits. */
  private long logEnd() {
    return primary.call("ROLE").elements().get(1).number();
  }

  private static long fullSyncs() {
    return group.nodes().stream().mapToLong(node -> Long.parseLong(node.info("sync_full"))).sum();
  }
}
