package dev.redoubt.it.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.interchange.Product;
import dev.redoubt.it.support.EmbeddedNode;
import dev.redoubt.it.support.EmbeddedNodes;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Sends the differential test's random commands to a primary, plainly, in transactions and through
 * scripts, and compares its data with its replica's. The same system properties choose the run.
 */
class ReplicaIT {
  private static final long SEED = Long.getLong("differential.seed", 1);
  private static final int COMMANDS = Integer.getInteger("differential.commands", 40_000);
  private static final int COMMANDS_PER_ROUND = 1000;
  private static final Set<String> NOT_IN_SCRIPTS = Set.of("MULTI", "EXEC", "DISCARD", "WATCH");

  /** Its arguments are commands, each after the number of its words. */
  private static final String RUN_ALL =
      """
      local at = 1
      while at <= #ARGV do
        redis.pcall(unpack(ARGV, at + 1, at + ARGV[at]))
        at = at + ARGV[at] + 1
      end
      """;

  @RegisterExtension final Processes processes = new Processes();
  @RegisterExtension final EmbeddedNodes nodes = new EmbeddedNodes();

  @Test
  void equalsItsPrimaryAfterRandomCommands() throws IOException {
    EmbeddedNode primary = nodes.start();
    Server replica = processes.quickNode();
    Random random = new Random(SEED);
    List<Usage> commands = Usage.ofDataCommands();
    try (Session writer = new Session(primary, 2);
        Session reader = new Session(replica, 2)) {
      Product.follow(replica, primary);
      for (int round = 0; round < COMMANDS / COMMANDS_PER_ROUND; round++) {
        List<Request> requests = new Generator(commands, random).requests(COMMANDS_PER_ROUND);
        writer.call(List.of(Request.of("FLUSHALL")));
        writer.call(partlyScripted(withBloomFilters(requests, random), random));
        Product.awaitWrites(replica, primary);
        assertSameData(reader, writer, round);
      }
    }
    assertThat(primary.info("sync_full")).as("a second sync would hide a fault").isEqualTo("1");
    assertThat(replica.output()).doesNotContain("was refused");
    assertThat(primary.call("INFO", "commandstats").text())
        .containsPattern("cmdstat_eval:calls=[1-9].*failed_calls=0");
  }

  /** The generator leaves them out, because Redis has none. */
  private static List<Request> withBloomFilters(List<Request> requests, Random random) {
    List<Request> more = new ArrayList<>(requests);
    for (int i = 0; i < requests.size() / 50; i++) {
      String insert =
          "BF.INSERT bloom:%d CAPACITY %d ITEMS %d %d"
              .formatted(random.nextInt(3), 1 + i, i, random.nextInt(99));
      more.add(random.nextInt(more.size()), Request.parse(insert));
    }
    return more;
  }

  private static List<Request> partlyScripted(List<Request> requests, Random random) {
    List<Request> mixed = new ArrayList<>();
    boolean inScript = false;
    for (Request request : requests) {
      boolean wasInScript = inScript;
      inScript =
          !NOT_IN_SCRIPTS.contains(request.name()) && random.nextInt(10) < (inScript ? 7 : 1);
      if (inScript) {
        Request script = wasInScript ? mixed.removeLast() : Request.of("EVAL", RUN_ALL, "0");
        mixed.add(script.plus(List.of("" + request.words().size())).plus(request.words()));
      } else {
        mixed.add(request);
      }
    }
    return mixed;
  }

  private static void assertSameData(Session replica, Session primary, int round)
      throws IOException {
    // An encoding depends on how a value came about, which the log need not repeat.
    List<Request> audit =
        Audit.of(primary).stream().filter(read -> !read.name().matches("OBJECT|.SCAN")).toList();
    List<Request> reads = withFieldDeadlines(audit, primary.call(audit));
    List<RespValue> expected = primary.call(reads);
    List<RespValue> actual = replica.call(reads);
    for (int i = 0; i < reads.size(); i++) {
      Request read = reads.get(i);
      assertThat(show(read, actual.get(i)))
          .as("-Ddifferential.seed=%d, round %d: %s", SEED, round, read)
          .isEqualTo(show(read, expected.get(i)));
    }
  }

  private static List<Request> withFieldDeadlines(List<Request> audit, List<RespValue> replies) {
    List<Request> reads = new ArrayList<>();
    for (int i = 0; i < audit.size(); i++) {
      Request read = audit.get(i);
      reads.add(read);
      List<RespValue> pairs = replies.get(i).elements();
      for (int at = 0; read.name().equals("HGETALL") && at < pairs.size(); at += 2) {
        reads.add(Request.of("HPEXPIRETIME", read.word(1), "FIELDS", "1", pairs.get(at).content()));
      }
    }
    return reads;
  }

  /** Without what a stream takes from the node's own clock and pages. */
  private static String show(Request read, RespValue reply) {
    return Notation.of(Unordered.normalize(read, reply))
        .replaceAll("(-time|radix-tree-\\w+)\" :-?\\d+", "");
  }
}
