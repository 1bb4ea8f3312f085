package dev.redoubt.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.google.common.collect.Sets;
import dev.redoubt.benchmark.Benchmark;
import dev.redoubt.benchmark.Contender;
import dev.redoubt.benchmark.Effort;
import dev.redoubt.benchmark.server.Server;
import dev.redoubt.benchmark.workload.DataSet;
import dev.redoubt.benchmark.workload.Notation;
import dev.redoubt.benchmark.workload.Role;
import dev.redoubt.benchmark.workload.Stage;
import dev.redoubt.benchmark.workload.Workload;
import dev.redoubt.benchmark.workload.Workload.Trait;
import dev.redoubt.benchmark.workload.Workloads;
import dev.redoubt.cli.bench.load.Clients;
import dev.redoubt.cli.bench.load.Load;
import dev.redoubt.cli.bench.load.Plan;
import dev.redoubt.cli.bench.load.Tally;
import dev.redoubt.cli.bench.load.Target;
import dev.redoubt.it.support.Processes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Keeps the benchmark's rows valid. It measures nothing, and one plain node stands for any stage.
 */
class WorkloadsIT {
  @RegisterExtension static final Processes processes = new Processes();

  private static Contender contender;
  private static Target target;

  @BeforeAll
  static void startNode() {
    var node = processes.quickNode("--appendonly", "no", "--save", "");
    target = Target.of(node.endpoint(), null);
    Effort least = new Effort(Duration.ZERO, Duration.ofMillis(1), Benchmark.LEAST_CAP);
    contender = new Contender(new Server(node.endpoint(), node.pid()), least);
  }

  /** {@code WAIT} would wait for ever without replicas. */
  static Stream<Named<Workload>> rows() {
    return Workloads.ALL.stream()
        .filter(row -> !row.clients().mix().getFirst().contains("WAIT"))
        .map(row -> Named.of(row.name(), row));
  }

  @ParameterizedTest
  @MethodSource("rows")
  void everyRequestSucceeds(Workload row) throws IOException {
    Role full = row.clients();
    // At this depth, one batch is likely to hold all of the mix.
    int depth = full.mix().size() > 1 ? 8 * full.mix().size() : 1;
    Role few = new Role(1, depth, full.greeting(), full.mix());
    // So short a run may end before its messages arrive.
    Set<Trait> traits = Sets.difference(row.traits(), Set.of(Trait.MESSAGES));
    var brief = new Workload(row.name(), row.data(), few, row.extras(), Stage.SHARED, traits);

    assertThat(contender.measure(brief, 0).tally().successes()).isPositive();
  }

  @Test
  void namesAreUnique() {
    assertThat(Workloads.ALL).extracting(Workload::name).doesNotHaveDuplicates();
  }

  @Test
  void anErrorFailsTheRow() {
    assertThatIOException()
        .isThrownBy(
            () -> contender.measure(DataSet.EMPTY.row("", "MULTI; SET a b; INCR a; EXEC"), 0))
        .withMessageContaining("not an integer");
  }

  @Test
  void aSubscriberThatMissesMessagesFailsTheRun() throws IOException {
    Notation notation = new Notation(Benchmark.LEAST_CAP, UnaryOperator.identity());
    Role deaf = new Role(2, 1, "SUBSCRIBE other", List.of());
    Role publisher = new Role(1, 1, "", List.of("PUBLISH news hello"));
    try (Load load = new Load(target)) {
      Clients listeners = load.connect(notation.crowd(deaf, DataSet.EMPTY));
      Tally run = load.run(load.connect(notation.crowd(publisher, DataSet.EMPTY)), Plan.times(3));

      assertThatIOException()
          .isThrownBy(() -> load.awaitMessages(run, listeners, Duration.ofMillis(10)))
          .withMessage("0 of 6 messages arrived");
    }
  }

  @Test
  void aQueueThatEmptiesFailsTheRow() {
    Workload draining = DataSet.over("job", 10).fill("RPUSH jobs {job}").row("", "LPOP jobs");

    assertThatIOException()
        .isThrownBy(() -> contender.measure(draining, 0))
        .withMessageContaining("the data has run out");
  }
}
