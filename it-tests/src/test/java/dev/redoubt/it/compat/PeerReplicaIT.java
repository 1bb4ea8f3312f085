package dev.redoubt.it.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.redoubt.it.interchange.Contents;
import dev.redoubt.it.interchange.Product;
import dev.redoubt.it.support.EmbeddedNodes;
import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Responder;
import dev.redoubt.it.support.Server;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** As {@link ReplicaIT}, with Redis or Valkey at one end: each must understand the other's log. */
@NeedsPeers
class PeerReplicaIT {
  private static final long SEED = Long.getLong("differential.seed", 1);
  private static final int COMMANDS = Integer.getInteger("differential.commands", 10_000);
  private static final int COMMANDS_PER_ROUND = 1000;

  @RegisterExtension final Processes processes = new Processes();
  @RegisterExtension final EmbeddedNodes nodes = new EmbeddedNodes();

  @ParameterizedTest(name = "from {0} to {1}")
  @CsvSource({"REDOUBT, REDIS", "REDOUBT, VALKEY", "REDIS, REDOUBT", "VALKEY, REDOUBT"})
  void equalsItsPrimaryAfterRandomCommands(Product from, Product to) throws IOException {
    Responder primary = from == Product.REDOUBT ? nodes.start() : from.start(processes);
    Server replica = to.start(processes);
    Product.follow(replica, primary);
    Random random = new Random(SEED);
    List<Usage> commands = Usage.ofDataCommands();
    try (Session writer = new Session(primary, 2)) {
      for (int round = 0; round < COMMANDS / COMMANDS_PER_ROUND; round++) {
        writer.call(List.of(Request.of("FLUSHALL")));
        writer.call(
            new Generator(commands, random)
                .requests(COMMANDS_PER_ROUND).stream()
                    .filter(request -> to != Product.VALKEY || hasEffectInValkey(request))
                    .filter(request -> from != Product.REDIS || !isLoggedWronglyByRedis(request))
                    .toList());
        Product.awaitWrites(replica, primary);
        Map<String, String> expected = Contents.withoutBookkeeping(primary);
        assertThat(Maps.difference(Contents.withoutBookkeeping(replica), expected).toString())
            .as("-Ddifferential.seed=%d, round %d", SEED, round)
            .isEqualTo("equal");
      }
    }
    assertThat(primary.info("sync_full")).as("a second sync would hide a fault").isEqualTo("1");
    assertThat(replica.output()).doesNotContain("was refused", "CRITICAL");
  }

  private static boolean hasEffectInValkey(Request request) {
    boolean mayLeaveGaps = request.name().matches("XADD|XTRIM") && request.has("ACKED");
    boolean hasHexadecimalScore = request.words().stream().anyMatch(word -> word.startsWith("0x"));
    return !mayLeaveGaps && !hasHexadecimalScore && !request.name().equals("XNACK");
  }

  /** Redis 8.8 logs a stale threshold, so that its own replicas keep the entries too. */
  private static boolean isLoggedWronglyByRedis(Request request) {
    return request.has("~") && (request.has("DELREF") || request.has("ACKED"));
  }
}
