package dev.redoubt.it.sentinel;

import static dev.redoubt.it.sentinel.InProcess.awaitField;
import static dev.redoubt.it.sentinel.InProcess.call;
import static dev.redoubt.it.support.Group.NAME;
import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.sentinel.Sentinel;
import dev.redoubt.server.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What sentinels make of a primary that is well. */
final class WatchingIT {
  private InProcess members;
  private Node primary;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    members = new InProcess(folder);
    primary = members.node();
  }

  @AfterEach
  void stop() {
    members.close();
  }

  @Test
  void linksOutliveAPasswordAndEndWithTheirRights() throws IOException {
    Node replica = members.replicaOf(primary);
    Sentinel sentinel = members.sentinel(InProcess.monitor(NAME, primary, 1));
    awaitField(sentinel, NAME, "failover-outlook", "ready");

    try (RespClient admin = InProcess.connect(primary.port())) {
      admin.call("CONFIG", "SET", "requirepass", "new");
      admin.send("SET", "k", "v");
      admin.flush();
      eventually("the replica follows").until(() -> !call(replica.port(), "GET k").isNil());
      call(sentinel.port(), "SENTINEL SET " + NAME + " auth-pass known-to-no-node");
      // It takes orders to both nodes, and their answers.
      call(replica.port(), "CONFIG SET masterauth new");
      InProcess.failOver(sentinel, NAME);
      awaitField(sentinel, NAME, "port", replica.port());
      awaitField(sentinel, NAME, "failover-outlook", "ready");
    }

    call(sentinel.port(), "SENTINEL SET " + NAME + " down-after-milliseconds 500 quorum 2");
    call(replica.port(), "ACL SETUSER default -slaveof -replicaof");
    awaitField(sentinel, NAME, "flags", "s_down,master,disconnected");
    call(replica.port(), "ACL SETUSER default +slaveof");
    awaitField(sentinel, NAME, "flags", "master");
  }

  @Test
  void oneSentinelsDoubtIsNoReasonToOfferDataLoss() throws IOException {
    Sentinel hasty = members.sentinel(InProcess.monitor(NAME, primary, 2));
    members.sentinel(InProcess.monitor(NAME, primary, 2));
    awaitField(hasty, NAME, "num-other-sentinels", 1);

    call(hasty.port(), "SENTINEL SET " + NAME + " down-after-milliseconds 1");

    Map<String, String> doubting =
        eventually("it alone finds the primary down")
            .until(
                () -> InProcess.fields(hasty, NAME),
                fields ->
                    fields.get("failover-outlook").equals("node-absent")
                        && fields
                            .get("failover-summary")
                            .startsWith("Too few sentinels find the primary down"));
    assertThat(doubting.get("failover-summary")).doesNotContain("ALLOW-DATA-LOSS");
  }

  @Test
  void redisReplicasAreRepointedInTurnsUntilTheTimeout() throws IOException {
    Node sibling = members.replicaOf(primary);
    var lines = new ArrayList<>(InProcess.monitor(NAME, primary, 1));
    lines.add("sentinel parallel-syncs " + NAME + " 2");
    try (var a = new MockRedisReplica(sibling.port());
        var b = new MockRedisReplica(sibling.port());
        var c = new MockRedisReplica(sibling.port());
        var d = new MockRedisReplica(sibling.port())) {
      List<MockRedisReplica> all = List.of(a, b, c, d);
      all.forEach(redis -> lines.add("sentinel known-replica " + NAME + " " + redis.words()));
      Sentinel sentinel = members.sentinel(lines);

      awaitRepointed(all, 2).getFirst().finishSync();
      awaitRepointed(all, 3);
      call(sentinel.port(), "SENTINEL SET " + NAME + " failover-timeout 1");
      awaitRepointed(all, 4);
    }
  }

  /** Waits for that many to follow the primary, and for no more to do so in two further polls. */
  private List<MockRedisReplica> awaitRepointed(List<MockRedisReplica> all, int count) {
    eventually(count + " are repointed").until(() -> repointed(all).size() >= count);
    int polls = all.getLast().polls();
    eventually("more polls").until(() -> all.getLast().polls() >= polls + 2);
    assertThat(repointed(all)).hasSize(count);
    return repointed(all);
  }

  private List<MockRedisReplica> repointed(List<MockRedisReplica> all) {
    return all.stream().filter(redis -> redis.upstreamPort() == primary.port()).toList();
  }
}
