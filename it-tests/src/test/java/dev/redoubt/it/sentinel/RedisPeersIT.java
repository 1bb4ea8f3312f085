package dev.redoubt.it.sentinel;

import static dev.redoubt.it.sentinel.Asking.awaitField;
import static dev.redoubt.it.sentinel.Asking.failOver;
import static dev.redoubt.it.sentinel.Asking.words;
import static dev.redoubt.it.support.Patience.NEVER_MILLIS;
import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Our sentinel beside Redis's servers, sentinels and files. */
@NeedsPeers
final class RedisPeersIT {
  private static final String COMMANDS =
      """
      SENTINEL
      SENTINEL MONITOR h NODE 5
      SENTINEL MONITOR h NODE 5
      SENTINEL MONITOR i NODE 0
      SENTINEL MONITOR i NODE x
      SENTINEL MONITOR i 127.0.0.1 x 1
      SENTINEL MONITOR i 127.0.0.1 70000 1
      SENTINEL CKQUORUM h
      SENTINEL CKQUORUM x
      SENTINEL SET h quorum
      SENTINEL SET h quorum 0
      SENTINEL SET x quorum 1
      SENTINEL SET h foo 1
      SENTINEL SET h down-after-milliseconds 0
      SENTINEL SET h failover-timeout -1
      SENTINEL SET h master-reboot-down-after-period -1
      SENTINEL SET h notification-script /bin/true
      SENTINEL SET h rename-command CONFIG
      SENTINEL SET h rename-command CONFIG C QUORUM 1 parallel-syncs 2
      SENTINEL CKQUORUM h
      SENTINEL CONFIG GET
      SENTINEL CONFIG FOO a
      SENTINEL CONFIG SET a b
      SENTINEL CONFIG SET announce-port
      SENTINEL CONFIG SET announce-port 70000
      SENTINEL CONFIG SET announce-port 1 announce-port 2
      SENTINEL CONFIG SET announce-port 1 loglevel
      SENTINEL CONFIG SET loglevel x
      SENTINEL CONFIG SET loglevel warning resolve-hostnames yes
      SENTINEL CONFIG GET ann* loglevel nope RESOLVE-hostnames
      SENTINEL FLUSHCONFIG
      SENTINEL INFO-CACHE x
      SENTINEL PENDING-SCRIPTS
      SENTINEL RESET h*
      SENTINEL RESET z*
      SENTINEL REMOVE x
      SENTINEL REMOVE h
      SENTINEL GET-MASTER-ADDR-BY-NAME h
      ROLE
      PUBLISH a b
      SHUTDOWN foo
      SHUTDOWN SAVE NOSAVE
      SHUTDOWN ABORT
      CLIENT KILL 127.0.0.1:1
      CLIENT KILL ID 999
      CLIENT KILL ID x
      CLIENT KILL TYPE foo
      CLIENT KILL foo bar
      CLIENT LIST TYPE foo
      CLIENT SETINFO foo bar
      CONFIG GET port
      """;

  @RegisterExtension final Processes processes = new Processes();

  @Test
  void repliesAreRedisSentinels() {
    String node = words(processes.redis());
    Server theirs = processes.redisSentinel();
    Server ours = processes.sentinel();
    var softly = new SoftAssertions();
    for (String line : COMMANDS.replace("NODE", node).lines().toList()) {
      String[] command = line.split(" ", -1);
      softly.assertThat(ours.call(command)).as(line).isEqualTo(theirs.call(command));
    }
    softly.assertAll();
  }

  @Test
  void aFileThatRedisRewroteIsReadAndARedisPrimaryIsDeclined() throws IOException {
    Server primary = processes.redis();
    processes.redis("--replicaof", Server.HOST, "" + primary.port());
    // Redis Sentinel looks for replicas as it starts, and then only every ten seconds.
    eventually("the replica is there").until(() -> primary.info("connected_slaves").equals("1"));
    String monitor = "sentinel monitor " + Group.NAME + " " + words(primary) + " 2";
    processes.redisSentinel(monitor);
    Server theirs = processes.redisSentinel(monitor);
    Asking.order(theirs, "SET", "failover-timeout 7000 parallel-syncs 3 rename-command CONFIG C");
    awaitField(theirs, "num-slaves", 1);
    awaitField(theirs, "num-other-sentinels", 1);
    RespValue id = theirs.call("SENTINEL", "MYID");
    theirs.stop();
    List<String> rewritten = Files.readAllLines(theirs.folder().resolve("sentinel.conf"));
    assertThat(rewritten).anyMatch(line -> line.startsWith("sentinel known-sentinel"));

    Server ours = processes.sentinel(rewritten.toArray(String[]::new));
    assertThat(ours.call("SENTINEL", "MYID")).isEqualTo(id);
    assertThat(Asking.primary(ours))
        .containsAllEntriesOf(Map.of("failover-timeout", "7000", "parallel-syncs", "3"));
    eventually("it says why it does nothing")
        .until(() -> Asking.primary(ours).get("failover-summary").contains("no Redis primary"));
  }

  @Test
  void redisReplicasAreListedAndFollowAFailoverUnlessDetached() {
    Server primary = processes.quickNode("--in-sync-timeout-milliseconds", NEVER_MILLIS);
    String port = String.valueOf(primary.port());
    Server heir =
        processes.quickNode(
            "--in-sync-timeout-milliseconds", NEVER_MILLIS, "--replicaof", Server.HOST, port);
    Server redis = processes.redis("--replicaof", Server.HOST, port);
    Server valkey = processes.valkey("--replicaof", Server.HOST, port);
    Server sentinel =
        processes.sentinel(
            "sentinel monitor " + Group.NAME + " " + words(primary) + " 1",
            "sentinel down-after-milliseconds " + Group.NAME + " " + NEVER_MILLIS);
    awaitField(sentinel, "num-slaves", 3);
    awaitField(sentinel, "failover-outlook", "ready");
    eventually("that is on disk").until(() -> heir.info("group_node_in_sync").equals("1"));
    eventually("it has asked both")
        .untilAsserted(
            () ->
                assertThat(Asking.replicas(sentinel))
                    .filteredOn(replica -> replica.get("server").equals("redis"))
                    .hasSize(2)
                    .allMatch(replica -> replica.get("in-sync").equals("no")));

    // The new primary has never heard of them, so the sentinel must remember them.
    sentinel.kill();
    primary.kill();
    sentinel.restart();
    eventually("the heir takes writes").until(() -> !heir.call("SET", "k", "v").isError());
    for (Server replica : List.of(redis, valkey)) {
      eventually(replica + " follows").until(() -> replica.call("GET", "k").text().equals("v"));
    }

    valkey.call("REPLICAOF", "NO", "ONE");
    primary.restart();
    awaitField(sentinel, "num-slaves", 2);
    failOver(sentinel, "");
    eventually("Redis follows again").until(() -> redis.info("master_port").equals(port));
    assertThat(valkey.info("role")).isEqualTo("master");
  }
}
