package dev.redoubt.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SliceTest {
  @Test
  void comparesAsStringsDo() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      String common = "x".repeat(random.nextInt(30));
      String first = common + random.nextInt(12);
      String second = common + random.nextInt(12);
      int order = Slice.constant(first).compareWith(Slice.constant(second));
      assertThat(Integer.signum(order)).isEqualTo(Integer.signum(first.compareTo(second)));
      assertThat(Slice.constant(first).contentEquals(Slice.constant(second))).isEqualTo(order == 0);
    }
  }

  @Test
  void everyByteAndTheLengthReachTheHash() {
    Set<Long> hashes = new HashSet<>();
    for (int length = 0; length < 70; length++) {
      assertThat(hashes.add(Slice.constant("\0".repeat(length)).hash())).isTrue();
      for (int at = 0; at < length; at++) {
        String text = "\0".repeat(at) + "\1" + "\0".repeat(length - at - 1);
        assertThat(hashes.add(Slice.constant(text).hash())).isTrue();
      }
    }
  }

  @Test
  void copiesBetweenOverlappingRanges() {
    NativeBuffer buffer = new NativeBuffer();
    byte[] expected = new byte[200];
    new Random(1).nextBytes(expected);
    buffer.append(expected);
    for (int length = 0; length < 100; length++) {
      for (int to = 30; to < 70; to++) {
        System.arraycopy(expected, 50, expected, to, length);
        Memory.copy(buffer.address() + 50, buffer.address() + to, length);
        assertThat(buffer.view(new Slice()).toBytes()).isEqualTo(expected);
        expected[to] += (byte) length;
        Memory.putByte(buffer.address() + to, expected[to]);
      }
    }
    buffer.release();
  }

  @Test
  void integersSurviveSpellingAndParsing() {
    Random random = new Random(1);
    long address = Slice.constant(" ".repeat(32)).address();
    for (int i = 0; i < 50_000; i++) {
      long power = Math.powExact(10L, random.nextInt(19)) + random.nextInt(-1, 2);
      long[] choices = {power, -power, random.nextLong() >> i, Long.MIN_VALUE, Long.MAX_VALUE};
      long value = choices[i % choices.length];
      Slice text = new Slice().set(address, Integers.write(value, address));
      assertThat(text.toString()).isEqualTo(Long.toString(value));
      assertThat(Integers.isValid(text)).isTrue();
      assertThat(Integers.parse(text)).isEqualTo(value);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-",
        "-0",
        "+1",
        "01",
        " 1",
        "1 ",
        "1.0",
        "9223372036854775808",
        "-9223372036854775809",
        "18446744073709551617"
      })
  void otherSpellingsAreNoIntegers(String text) {
    assertThat(Integers.isValid(Slice.constant(text))).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "h?llo, hallo, true", "h*o, ho, true", "h*l*x, hello, false", "*ab, aaab, true",
    "h[ae]y, hey, true", "h[^e]y, hey, false", "[c-a], b, true", "a\\*, ab, false",
    "a\\*, a*, true", "[\\]], ], true", "[ab, b, true", "a?, a, false"
  })
  void patternsMatch(String pattern, String text, boolean matches) {
    assertThat(Glob.matches(Slice.constant(pattern), Slice.constant(text))).isEqualTo(matches);
  }

  @Test
  void manyStarsDoNotTakeExponentialTime() {
    assertThat(Glob.matches(Slice.constant("a*".repeat(50) + "b"), Slice.constant("a".repeat(999))))
        .isFalse();
  }
}
