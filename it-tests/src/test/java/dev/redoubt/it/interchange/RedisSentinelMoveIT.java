package dev.redoubt.it.interchange;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.EmbeddedNode;
import dev.redoubt.it.support.EmbeddedNodes;
import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The step of a migration in which Redis's own sentinel hands the group to a node. */
@NeedsPeers
final class RedisSentinelMoveIT {
  @RegisterExtension final Processes processes = new Processes();
  @RegisterExtension final EmbeddedNodes nodes = new EmbeddedNodes();

  @Test
  void redisSentinelPromotesANode() {
    Server redis = processes.redis("--repl-diskless-sync-delay", "0");
    redis.call("SET", "key", "value");
    EmbeddedNode node = nodes.start("--replicaof", Server.HOST, "" + redis.port());
    eventually("the node follows").until(() -> node.info("master_link_status").equals("up"));
    Server sentinel =
        processes.redisSentinel("sentinel monitor g %s %d 1".formatted(Server.HOST, redis.port()));

    // After a stall it stands still for half a minute, and may then give the failover up.
    eventually("the sentinel names the node")
        .until(
            () -> {
              sentinel.call("SENTINEL", "FAILOVER", "g");
              return sentinel
                  .call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", "g")
                  .texts()
                  .contains("" + node.port());
            });
    assertThat(node.call("APPEND", "key", "s").isError()).isFalse();
    assertThat(node.call("GET", "key").text()).isEqualTo("values");
  }
}
