package dev.redoubt.it.simulation;

import static org.assertj.core.api.Assertions.assertThatNoException;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A few hundred seeds. {@link Simulation#main} runs more, or replays one. */
final class FailoverSimulationTest {
  private static final int SEEDS = 300;

  @Test
  void noAcknowledgedWriteIsLostAndTheGroupRecovers() {
    assertThatNoException().isThrownBy(() -> LongStream.range(0, SEEDS).forEach(new Simulation()));
  }

  @ParameterizedTest
  @ValueSource(
      longs = {
        3783, 14256, 19971, 22129, 25661, 30638, 32024, 35220, 46020, 46051, 46914, 72109, 82824
      })
  void aSeedThatOnceFailedPasses(long seed) {
    assertThatNoException().isThrownBy(() -> new Simulation().accept(seed));
  }
}
