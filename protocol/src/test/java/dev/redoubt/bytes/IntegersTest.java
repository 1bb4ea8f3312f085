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
    LongStream.iterate(1, power -> power * 10).limit(19).forEach(IntegersTest::checkAround);
  }

  private static void checkAround(long middle) {
    for (long value : new long[] {middle - 1, middle, middle + 1, -middle, 1 - middle}) {
      String expected = Long.toString(value);
      Slice room = Slice.constant("#".repeat(expected.length() + 2));
      assertThat(Integers.write(value, room.address() + 1)).isEqualTo(expected.length());
      assertThat(room).hasToString("#" + expected + "#");
    }
  }
}
