package dev.redoubt.server.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HistogramTest {
  private static final long SEED = 7;

  @Test
  void agreesWithASortedList() {
    Random random = new Random(SEED);
    long[] nanos =
        random.longs(1000).map(bits -> bits >>> random.nextInt(20, 64)).sorted().toArray();
    Histogram histogram = new Histogram();
    Arrays.stream(nanos).forEach(duration -> histogram.add(duration, 3));
    for (int percentile : List.of(0, 25, 50, 75, 100)) {
      long exact = nanos[Math.max(0, 10 * percentile - 1)];
      assertThat(histogram.nanosAt(percentile))
          .as("seed %d", SEED)
          .isBetween(exact, exact + exact / 32);
    }
    assertThat(histogram.countBelow(1024))
        .isEqualTo(3 * Arrays.stream(nanos).filter(n -> n < 1024).count());
  }
}
