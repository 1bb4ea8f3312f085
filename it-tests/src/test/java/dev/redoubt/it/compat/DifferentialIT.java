package dev.redoubt.it.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Sends the same random commands to a node and to real Redis, in rounds that each start empty. The
 * system properties {@code differential.seed} and {@code differential.commands} choose the run.
 */
@NeedsPeers
class DifferentialIT {
  private static final long SEED = Long.getLong("differential.seed", 1);
  private static final int COMMANDS = Integer.getInteger("differential.commands", 100_000);
  private static final int COMMANDS_PER_AUDIT = 1000;
  private static final int AUDITS_PER_ROUND = 2;
  private static final int MAX_REPORTED = 12;

  @RegisterExtension final Processes processes = new Processes();

  private final List<Usage> commands = Usage.ofDataCommands();

  @Test
  void answersAsRedisDoes() throws IOException {
    Server ours = processes.node();
    Server redis = processes.redis("--save", "");
    Random seeds = new Random(SEED);
    Map<String, Difference> byCommand = new TreeMap<>();
    int rounds = Math.ceilDiv(COMMANDS, COMMANDS_PER_AUDIT * AUDITS_PER_ROUND);
    for (int round = 0; round < rounds && byCommand.size() < MAX_REPORTED; round++) {
      Optional<Difference> found = playRound(ours, redis, new Random(seeds.nextLong()));
      if (found.isPresent() && !byCommand.containsKey(found.get().command())) {
        byCommand.put(found.get().command(), Shrinker.shrink(ours, redis, found.get()));
      }
    }
    if (!byCommand.isEmpty()) {
      List<String> reports = byCommand.values().stream().map(Difference::toString).toList();
      fail("-Ddifferential.seed=%d differs from Redis:%n%n%s", SEED, String.join("\n", reports));
    }
    assertEachCommandSucceeded(ours);
  }

  /** A command that was only ever refused has not been compared. */
  private void assertEachCommandSucceeded(Server ours) {
    List<String> succeeded =
        Pattern.compile("cmdstat_(.+):calls=(\\d+),.*failed_calls=(\\d+)")
            .matcher(ours.call("INFO", "commandstats").text())
            .results()
            .filter(stats -> Long.parseLong(stats.group(2)) > Long.parseLong(stats.group(3)))
            .map(stats -> Usage.spell(stats.group(1)))
            .toList();
    assertThat(commands).extracting(Usage::name).isSubsetOf(succeeded);
  }

  private Optional<Difference> playRound(Server ours, Server redis, Random random)
      throws IOException {
    Generator generator = new Generator(commands, random);
    try (var comparison = new Comparison(ours, redis, random.nextInt(2, 4))) {
      Optional<Difference> found = comparison.run(thresholds(random));
      for (int audit = 0; audit < AUDITS_PER_ROUND && found.isEmpty(); audit++) {
        found = comparison.run(generator.requests(COMMANDS_PER_AUDIT));
        if (found.isEmpty()) {
          found = comparison.audit();
        }
      }
      return found;
    }
  }

  /** Half of the rounds lower the encoding thresholds, so that collections cross them often. */
  private static List<Request> thresholds(Random random) {
    List<Request> requests = new ArrayList<>();
    if (random.nextBoolean()) {
      int entries = random.nextInt(12);
      for (String type : List.of("hash", "set", "zset")) {
        requests.add(configure(type + "-max-listpack-entries", entries));
        requests.add(configure(type + "-max-listpack-value", random.nextInt(2, 20)));
      }
      // Below the other limit, a union's encoding would depend on the order of Redis's hash table.
      requests.add(configure("set-max-intset-entries", entries + random.nextInt(6)));
      requests.add(configure("hll-sparse-max-bytes", random.nextInt(200)));
      requests.add(configure("stream-node-max-entries", random.nextInt(8)));
      requests.add(configure("stream-node-max-bytes", random.nextInt(300)));
      requests.add(configure("list-max-listpack-size", random.nextInt(-1, 12)));
    }
    return requests;
  }

  private static Request configure(String setting, int value) {
    return Request.of("CONFIG", "SET", setting, "" + value);
  }
}
