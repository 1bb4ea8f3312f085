package dev.redoubt.server.replication;

import static dev.redoubt.server.Patience.eventually;
import static dev.redoubt.server.TestNode.show;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.TestNode;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ScriptReplicationTest {
  private static final String CHANCE_AND_TIME =
      """
      redis.call('select', math.random(0, 2))
      redis.call('sadd', 'pool', math.random(100), math.random(100))
      redis.call('rpush', 'drawn', redis.call('spop', 'pool'), redis.call('time')[2])
      redis.set_repl(redis.REPL_NONE)
      redis.call('set', 'key' .. math.random(20), os.clock(), 'ex', 1000)
      if math.random(4) == 1 then error('what was written stays') end
      redis.call('hincrbyfloat', 'totals', 'sum', math.random())
      """;

  @RegisterExtension final Nodes nodes = new Nodes();

  private final TestNode primary = nodes.start();

  @Test
  void aReplicaEqualsItsPrimaryAfterScripts() {
    TestNode replica = nodes.replicaOf(primary.endpoint());
    for (int i = 0; i < 200; i++) {
      primary.call("EVAL", CHANCE_AND_TIME, "0");
    }
    assertThat(primary.ask("EXISTS drawn totals")).isEqualTo("2");
    Nodes.assertConverges(replica, primary);
  }

  @Test
  void librariesTravelInTheSnapshotAndInTheLog() {
    load(primary, "early");
    TestNode replica = nodes.start();
    load(replica, "own");
    Nodes.follow(replica, primary.endpoint());
    Nodes.assertConverges(replica, primary);
    load(primary, "late");
    load(primary, "gone");
    primary.ask("FUNCTION DELETE gone");
    Nodes.assertConverges(replica, primary);

    assertThat(replica.ask("FUNCTION LIST WITHCODE"))
        .isEqualTo(primary.ask("FUNCTION LIST WITHCODE"));
    assertThat(replica.ask("FCALL early 0")).isEqualTo("early");
    assertThat(replica.ask("FUNCTION FLUSH")).startsWith("READONLY");
  }

  @Test
  void aReplicaRunsOnlyScriptsThatDoNotWrite() {
    TestNode replica = nodes.replicaOf(primary.endpoint());

    assertThat(show(replica.call("EVAL", "return redis.call('exists', 'k')", "0"))).isEqualTo("0");
    assertThat(show(replica.call("EVAL", "redis.call('del', 'k')", "0"))).startsWith("READONLY");
    assertThat(show(replica.call("EVAL", "#!lua\nreturn 1", "0"))).startsWith("READONLY");
  }

  @Test
  void noPartOfAScriptThatShutdownCutShortIsReplicated() throws IOException {
    TestNode replica = nodes.replicaOf(primary.endpoint());
    primary.ask("CONFIG SET busy-reply-threshold 1");
    var runner = primary.connect();
    runner.send("EVAL", "redis.call('set', 'half', 1) while true do end", "0");
    runner.flush();
    eventually(() -> assertThat(primary.ask("PING")).startsWith("BUSY"));

    primary.service().close();

    Nodes.awaitInfo(replica, "master_link_status", "down");
    assertThat(replica.ask("EXISTS half")).isEqualTo("0");
  }

  private static void load(TestNode node, String name) {
    String source =
        """
        #!lua name=NAME
        redis.register_function{
          function_name = 'NAME', flags = {'no-writes'}, callback = function() return 'NAME' end}
        """;
    assertThat(show(node.call("FUNCTION", "LOAD", source.replace("NAME", name)))).isEqualTo(name);
  }
}
