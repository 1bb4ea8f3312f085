package dev.redoubt.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A distant site, a slow disk and a starved processor all make a round of Raft take long. */
final class SlowSentinelsTest extends Scenario {
  @ParameterizedTest
  @ValueSource(longs = {60, 120, 250, 400})
  void electALeaderAndFailOver(long oneWayMillis) {
    long generation = group.promise.newest().getGeneration();
    world.network.delayControlMessages(oneWayMillis);
    group.sentinels.forEach(Machine::crash);
    group.sentinels.forEach(Machine::start);
    first.crash();

    assertThat(group.commitsWithin(40_000)).as(world.story()).isTrue();
    assertThat(group.promise.newest().getGeneration()).isEqualTo(generation);
  }
}
