package dev.redoubt.it.nemesis;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import dev.redoubt.it.nemesis.Operation.Action;
import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Network;
import dev.redoubt.it.support.Patience;
import dev.redoubt.it.support.Processes;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Clients work on registers, counters and queues while the {@link Nemesis} strikes their group. */
@EnabledOnOs(OS.LINUX)
final class NemesisIT {
  private static final long SEED = Long.getLong("nemesis.seed", 1);
  private static final int SECONDS = Integer.getInteger("nemesis.seconds", 20);
  private static final int FEWEST_FAULTS = Integer.getInteger("nemesis.faults", 5);
  private static final int REPLICAS = Integer.getInteger("nemesis.replicas", 2);
  private static final String NODE_OPTIONS = System.getProperty("nemesis.options", "");

  /** Of each action. An undisturbed group answers some fifty a second. */
  private static final int FEWEST_REPLIES_PER_SECOND = 2;

  @RegisterExtension final Processes processes = new Processes();
  private final History history = new History();

  @Test
  void clientsSeeOneCopyOfTheDataThroughEveryFault() {
    Network network = processes.network();
    Group group =
        processes
            .layout()
            .defaultTimeouts()
            .on(network)
            .replicas(REPLICAS)
            .nodeOptions("--appendonly", "yes")
            .nodeOptions(
                Splitter.on(' ')
                    .omitEmptyStrings()
                    .splitToList(NODE_OPTIONS)
                    .toArray(String[]::new))
            .start();
    Random random = new Random(SEED);
    var nemesis = new Nemesis(group, network, history, random);
    var workload = new Workload(group, history, random);
    Stopwatch clock = Stopwatch.createStarted();
    try (workload) {
      nemesis.strandThePrimary();
      while (nemesis.struck().size() < FEWEST_FAULTS || needsMoreTime(clock.elapsed())) {
        nemesis.playRound();
      }
      group.awaitWhole();
      workload.close();
      workload.audit();
      report(group, nemesis, clock);
    } finally {
      // A violation matters more than whatever else it led to.
      assertThat(history.violations()).as("violations with -Dnemesis.seed=%d", SEED).isEmpty();
    }
    assertThat(actionsWithTooFewReplies()).isEmpty();
  }

  /** A slow machine gets longer to gather enough replies, under further faults. */
  private boolean needsMoreTime(Duration elapsed) {
    Duration overtime = elapsed.minusSeconds(SECONDS);
    return overtime.isNegative()
        || (overtime.compareTo(Patience.TIMEOUT) < 0 && !actionsWithTooFewReplies().isEmpty());
  }

  private List<Action> actionsWithTooFewReplies() {
    long fewest = SECONDS * (long) FEWEST_REPLIES_PER_SECOND;
    return Stream.of(Action.values())
        .filter(
            action -> history.count(done -> done.action() == action && done.isAnswered()) <= fewest)
        .toList();
  }

  private void report(Group group, Nemesis nemesis, Stopwatch clock) {
    System.out.printf(
        "Seed %d, %s: %d faults %s, %d folders lost, %d epochs, %d replies, %d unknown outcomes%n",
        SEED,
        clock,
        nemesis.struck().size(),
        nemesis.struck(),
        nemesis.foldersLost(),
        group.epoch(),
        history.count(Operation::isAnswered),
        history.count(operation -> !operation.isAnswered()));
  }
}
