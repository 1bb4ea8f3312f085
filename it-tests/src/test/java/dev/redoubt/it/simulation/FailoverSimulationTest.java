package dev.redoubt.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random faults. After every event at most one primary may answer, and every reply must agree with
 * all before it; after healing, the group must become whole or have reason to wait for an operator.
 *
 * <p>{@code -Dsimulation.from=SEED -Dsimulation.seeds=COUNT} replays a seed, or runs more.
 */
@ExtendWith(QuietLog.class)
final class FailoverSimulationTest {
  static LongStream seeds() {
    long first = Long.getLong("simulation.from", 0);
    return LongStream.range(first, first + Long.getLong("simulation.seeds", 40));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void noAcknowledgedWriteIsLostAndTheGroupRecovers(long seed) {
    int nodes = List.of(2, 3, 3, 4).get((int) (seed % 4));
    int sentinels = List.of(3, 3, 3, 5, 1).get((int) (seed % 5));
    var group = new Deployment(seed, nodes, sentinels);
    Random random = group.world.random;
    for (int round = 0; round < 3; round++) {
      for (int faults = random.nextInt(1, 16); faults > 0; faults--) {
        disturb(group, random);
        group.world.runFor(random.nextInt(random.nextBoolean() ? 30 : 1_200));
      }
      if (!group.heal()) {
        return;
      }
      // Data is promised only while some in-sync member keeps it, so folders are lost one at a
      // time.
      Machine loser = pick(sentinels > 1 ? group.machines() : group.nodes, random);
      loser.crash();
      loser.wipe();
      group.world.runFor(random.nextInt(400));
      group.healAndSettle();
    }
    assertThat(group.history.size()).isGreaterThan(100);
  }

  private static void disturb(Deployment group, Random random) {
    Machine victim = random.nextInt(3) == 0 ? group.primary() : pick(group.machines(), random);
    Machine other = pick(group.machines(), random);
    SimulatedSentinel sentinel = pick(group.sentinels, random);
    switch (random.nextInt(12)) {
      case 0, 1 -> victim.crash();
      case 2 -> victim.pause();
      case 3 -> group.isolate(List.of(victim));
      case 4 -> group.isolate(List.of(victim, other, sentinel));
      case 5 -> group.world.cut(victim, other);
      case 6 -> group.sentinels.forEach(each -> group.world.cut(victim, each));
      case 7 -> group.world.congest();
      case 8 -> sentinel.inThisRun(() -> sentinel.monitor.demandFailover(false)).run();
      case 9 -> group.machines().forEach(Machine::start);
      case 10 -> group.machines().forEach(Machine::resume);
      default -> group.world.mendNetwork();
    }
  }

  private static <T> T pick(List<? extends T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
