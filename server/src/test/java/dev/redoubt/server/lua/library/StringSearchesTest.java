package dev.redoubt.server.lua.library;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.Meter;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StringSearchesTest {
  private final Random random = new Random(1);
  private final Meter meter = new Meter(() -> {});

  @Test
  void textIsFoundWhereTheJdkFindsIt() {
    for (int i = 0; i < 10_000; i++) {
      String subject = text(random.nextInt(60));
      String text = text(random.nextInt(5));
      int from = random.nextInt(subject.length() + 1);
      assertThat(TextSearch.indexOf(LuaString.of(subject), LuaString.of(text), from, meter))
          .as("case %d", i)
          .isEqualTo(subject.indexOf(text, from));
    }
  }

  @Test
  void aRangeHoldsTheBytesBetweenItsEnds() {
    for (int i = 0; i < 200; i++) {
      char first = (char) random.nextInt('_', 256);
      char last = (char) random.nextInt('_', 256);
      CharacterClass range = CharacterClass.read(LuaString.of("[" + first + "-" + last + "]"), 0);
      assertThat(IntStream.range(0, 256).filter(range::contains).toArray())
          .isEqualTo(IntStream.rangeClosed(first, last).toArray());
    }
  }

  @Test
  void aPatternMayHaveMoreSetsThanAreKept() {
    LuaString pattern = LuaString.of("[%d_][^%d]".repeat(20));
    PatternMatcher matcher = new PatternMatcher(LuaString.of("1a".repeat(21)), pattern, meter);
    assertThat(matcher.matchAt(0, 0)).isEqualTo(40);
    assertThat(matcher.matchAt(1, 0)).isEqualTo(PatternMatcher.NO_MATCH);
    assertThat(matcher.matchAt(2, 0)).isEqualTo(42);
  }

  /** Of few bytes, which differ in their lowest and highest bits. */
  private String text(int length) {
    return random
        .ints(length, 0, 4)
        .mapToObj(n -> Character.toString(n / 2 * 0x80 + n % 2))
        .collect(joining());
  }
}
