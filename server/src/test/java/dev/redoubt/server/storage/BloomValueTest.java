package dev.redoubt.server.storage;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.storage.BloomValue.Outcome;
import dev.redoubt.server.storage.bloom.Plan;
import java.util.HexFormat;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BloomValueTest {
  @AutoClose private final TestKeyspace keys = new TestKeyspace();

  /** A full filter should come near its rate too: one far below it is wasting memory. */
  @ParameterizedTest(name = "rate {0}, capacity {1}, expansion {2}, {3} items")
  @CsvSource({
    "0.25,  5000,  0, 5000,  1",
    "0.01,  20000, 0, 20000, 1",
    "0.001, 20000, 0, 20000, 1",
    "0.01,  100,   2, 51100, 9",
    "0.001, 300,   4, 25500, 4",
    "0.02,  200,   1, 6000,  30"
  })
  void forgetsNothingAndKeepsItsErrorRate(
      double rate, int capacity, int expansion, int items, int layers) {
    BloomValue filter = create("filter", new Plan(rate, expansion), capacity);
    int offered = 0;
    while (filter.items() < items) {
      filter.add(slice("in" + offered++));
    }

    assertThat(filter.layers()).isEqualTo(layers);
    assertThat(filter.capacity()).isEqualTo(items);
    assertThat(hits(filter, "in", offered)).isEqualTo(offered);
    int tries = (int) (1000 / rate);
    // A thousand are allowed on average, and chance adds up to three deviations.
    assertThat(hits(filter, "out", tries)).isBetween(500L, 1100L);
  }

  @Test
  void tinyFiltersKeepTheirErrorRate() {
    long hits = 0;
    for (int i = 0; i < 500; i++) {
      BloomValue filter = create("tiny" + i, new Plan(0.001, 0), 1 + i % 20);
      for (int item = 0; filter.add(slice(i + "in" + item)) != Outcome.FULL; item++) {}
      hits += hits(filter, "out", 1000);
    }
    assertThat(hits).isLessThan(500);
  }

  /** Saved filters depend on these very bits. */
  @Test
  void sizesAndBitsNeverChange() {
    BloomValue filter = create("filter", new Plan(0.01, 2), 2);
    for (String item : new String[] {"", "a", "eight..!", "more than sixteen bytes", "\0\u00ff"}) {
      filter.add(slice(item));
    }
    assertThat(
            IntStream.range(0, 2).mapToObj(i -> HexFormat.of().formatHex(filter.bits(i).toBytes())))
        .containsExactly("6890040b83820000", "d00c0150040100604080ac4450282008");
    assertThat(new Plan(0.01, 2).bytes(0, 1_000_000)).isEqualTo(1_393_136);
    assertThat(new Plan(1e-9, 1).bytes(1000, 12_345)).isEqualTo(110_952);
  }

  @Test
  void stopsGrowingAtItsLastLayer() {
    BloomValue filter = create("filter", new Plan(Double.MIN_VALUE, 1), 1);
    for (int i = 0; i < Plan.MAX_LAYERS; i++) {
      assertThat(filter.add(slice("in" + i))).isEqualTo(Outcome.ADDED);
    }
    assertThat(keys.open("filter").asBloom().add(slice("more"))).isEqualTo(Outcome.FULL);
    Entry entry = keys.open("filter");
    assertThat(entry.asBloom().add(slice("in0"))).isEqualTo(Outcome.PRESENT);
    assertThat(entry.isChanged()).isFalse();
  }

  @Test
  void aCopyGrowsOnItsOwn() {
    BloomValue original = create("original", new Plan(1e-6, 2), 10);
    IntStream.range(0, 50).forEach(i -> original.add(slice("old" + i)));
    Entry copy = keys.alsoOpen("copy");
    copy.copyFrom(keys.alsoOpen("original"));
    IntStream.range(0, 50).forEach(i -> copy.asBloom().add(slice("new" + i)));

    assertThat(hits(original, "new", 50)).isZero();
    keys.open("original").delete();
    assertThat(hits(keys.open("copy").asBloom(), "old", 50)).isEqualTo(50);
  }

  private BloomValue create(String key, Plan plan, int capacity) {
    BloomValue filter = keys.open(key).asBloom();
    filter.addLayer(plan, capacity);
    return filter;
  }

  private static long hits(BloomValue filter, String prefix, int count) {
    return IntStream.range(0, count).filter(i -> filter.mightContain(slice(prefix + i))).count();
  }
}
