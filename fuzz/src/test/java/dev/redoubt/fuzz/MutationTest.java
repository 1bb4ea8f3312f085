package dev.redoubt.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Runs each target on its seeds, and then on seeds with a few random changes. */
class MutationTest {
  private static final long SEED = Long.getLong("fuzz.seed", 1);
  private static final int INPUTS = Integer.getInteger("fuzz.inputs", 1500);
  private static final byte[] TELLING_BYTES = {
    0, 1, 63, 64, 127, -128, -127, -61, -1, '9', '-', '\n'
  };

  private final Random random = new Random(SEED);

  @ParameterizedTest
  @FieldSource("dev.redoubt.fuzz.Target#NAMES")
  void survives(String name) throws IOException {
    Trials trials = new Trials();
    Target target = Target.named(name);
    List<byte[]> seeds = trials.seedsOf(target);
    int accepted = 0;
    for (int i = 0; i < seeds.size() + INPUTS; i++) {
      byte[] input = i < seeds.size() ? seeds.get(i) : mutate(pick(seeds), seeds);
      try {
        accepted += trials.run(target, input) && i >= seeds.size() ? 1 : 0;
      } catch (RuntimeException | AssertionError e) {
        String shown = HexFormat.of().formatHex(input);
        throw new AssertionError("-Dfuzz.seed=" + SEED + ", input " + shown, e);
      }
    }
    assertThat(accepted).as("changed inputs that were still taken").isBetween(1, INPUTS - 1);
  }

  private byte[] pick(List<byte[]> seeds) {
    return seeds.get(random.nextInt(seeds.size()));
  }

  private byte[] mutate(byte[] input, List<byte[]> seeds) {
    int at = random.nextInt(input.length + 1);
    byte[] inserted =
        switch (random.nextInt(5)) {
          case 0 -> new byte[0];
          case 1 -> new byte[] {TELLING_BYTES[random.nextInt(TELLING_BYTES.length)]};
          case 2 -> excerpt(pick(seeds));
          default -> new byte[] {(byte) random.nextInt()};
        };
    int replaced = random.nextInt(4) == 0 ? random.nextInt(4) : inserted.length;
    byte[] changed =
        Bytes.concat(
            Arrays.copyOf(input, at),
            inserted,
            Arrays.copyOfRange(input, Math.min(input.length, at + replaced), input.length));
    return random.nextBoolean() ? changed : mutate(changed, seeds);
  }

  private byte[] excerpt(byte[] seed) {
    int from = random.nextInt(seed.length + 1);
    return Arrays.copyOfRange(seed, from, Math.min(seed.length, from + random.nextInt(16)));
  }
}
