package dev.redoubt.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LongCopyTest {
  private static final long SEED = 1;

  @Test
  void aCopyOfAnyLengthAndOverlapChangesJustItsTarget() {
    Random random = new Random(SEED);
    byte[] expected = new byte[5 << 20];
    byte[] actual = new byte[expected.length];
    random.nextBytes(expected);
    var memory = new NativeBuffer();
    memory.append(expected);
    for (int round = 0; round < 40; round++) {
      int length = LongCopy.MIN_BYTES - 1 + random.nextInt(1 << (2 + round / 2));
      int gap = round % 3 == 0 ? random.nextInt(length) : length + random.nextInt(2);
      int low = random.nextInt(expected.length - gap - length);
      int from = random.nextBoolean() ? low : low + gap;
      int to = from == low ? low + gap : low;

      System.arraycopy(expected, from, expected, to, length);
      Memory.copy(memory.address() + from, memory.address() + to, length);

      Memory.copy(memory.address(), actual, 0, actual.length);
      assertThat(Arrays.mismatch(actual, expected))
          .as("seed %d, round %d", SEED, round)
          .isEqualTo(-1);
    }
    memory.release();
  }
}
