package dev.redoubt.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class IntegersTest {
  @Test
  void spellsLikeTheJdkAndTouchesNoOtherByte() {
    Random random = new Random(1);
    for (int bits = 0; bits < Long.SIZE; bits++) {
      checkAround(1L << bits);
      checkAround(random.nextLong() >> bits);
    }
    // Each half of a word of digits takes every value, next to the largest other half.
    LongStream.range(0, 10_000).forEach(half -> check(half * 10_000 + 9_999));
    LongStream.range(0, 10_000).forEach(half -> check(99_990_000 + half));
    LongStream.iterate(1, power -> power * 10).limit(19).forEach(IntegersTest::checkAround);
  }

  private static void checkAround(long middle) {
    LongStream.of(middle - 1, middle, middle + 1, -middle, 1 - middle).forEach(IntegersTest::check);
  }

  private static void check(long value) {
    String expected = Long.toString(value);
    Slice room = Slice.constant("#".repeat(expected.length() + 2));
    assertThat(Integers.write(value, room.address() + 1)).isEqualTo(expected.length());
    assertThat(room).hasToString("#" + expected + "#");
  }
}
