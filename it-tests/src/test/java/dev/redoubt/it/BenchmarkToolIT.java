package dev.redoubt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Child;
import dev.redoubt.it.support.EmbeddedNode;
import dev.redoubt.it.support.EmbeddedNodes;
import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@NeedsPeers
class BenchmarkToolIT {
  private static final String REQUESTS = System.getProperty("benchmark.requests", "1000");
  private static final String TESTS =
      "set,get,incr,lpush,rpop,sadd,hset,spop,zadd,zpopmin,lrange,mset";

  @RegisterExtension final Processes processes = new Processes();
  @RegisterExtension final EmbeddedNodes nodes = new EmbeddedNodes();

  @Test
  void redisBenchmarkRunsWithoutComplaint() {
    EmbeddedNode node = nodes.start();
    Child benchmark =
        processes.run(
            Programs.peer("redis-benchmark"),
            "-p",
            "" + node.port(),
            "-c",
            "100",
            "-n",
            REQUESTS,
            "-t",
            TESTS,
            "--csv");

    assertThat(benchmark.awaitExit()).isZero();
    assertThat(benchmark.output())
        .doesNotContainIgnoringCase("error", "warning")
        .contains("\"SET\"", "\"ZPOPMIN\"", "\"LRANGE_600", "\"MSET");
    assertThat(node.call("GET", "counter:__rand_int__").text()).isEqualTo(REQUESTS);
  }
}
