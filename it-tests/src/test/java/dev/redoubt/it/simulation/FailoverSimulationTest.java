package dev.redoubt.it.simulation;

import static org.assertj.core.api.Assertions.assertThatNoException;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A few hundred seeds. {@link Simulation#main} runs more, or replays one. */
final class FailoverSimulationTest {
  private static final int SEEDS = 300;

  @Test
  void noAcknowledgedWriteIsLostAndTheGroupRecovers() {
    assertThatNoException().isThrownBy(() -> LongStream.range(0, SEEDS).forEach(new Simulation()));
  }
}
