package dev.redoubt.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected spellings are those of Redis 8.8. */
class DoublesTest {
  private final NativeBuffer buffer = new NativeBuffer();

  @AfterEach
  void release() {
    buffer.release();
  }

  @ParameterizedTest
  @CsvSource({
    "-0, -0",
    "0e999, 0",
    "+1, 1",
    "1., 1",
    ".5, 0.5",
    "00012, 12",
    "1E+5, 100000",
    "0x10, 16",
    "-0x.8p1, -1",
    "+inf, inf",
    "-INFinity, -inf",
    "4.9e-324, 5e-324",
    "9007199254740993, 9007199254740992",
    "4503599627370496.5, 4503599627370496",
    "4503599627370497.5, 4503599627370498",
    "4611686018427387904, 4611686018427387904",
    "4611686018427388928, 4611686018427389000",
    "1e19, 1e+19",
    "0.000001, 0.000001",
    "0.0000001, 1e-7",
    "0.0012345, 0.0012345",
    "0.00012345, 1.2345e-4",
    "1234.1234567, 1234.1234567",
    "123456.1234567, 1.234561234567e+5",
    // Redis misses the shortest form of these.
    "1e23, 99999999999999990000000",
    "7942.81259, 7942.8125899999995",
    "0.1667052542529497, 0.16670525425294969"
  })
  void readsAndSpellsAsRedis(String text, String spelling) {
    assertThat(spell(Doubles.parse(Slice.constant(text)))).isEqualTo(spelling);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-", ".", "1.2.3", "+-1", "1 ", " ", "1e", "0x", "1d", "infinit", "nan"})
  void refusesMisspellings(String text) {
    assertThat(Doubles.parse(Slice.constant(text))).isNaN();
    assertThat(Doubles.parseBound(Slice.constant(text))).isNaN();
  }

  @ParameterizedTest
  @CsvSource({"'', 0", "' \t1', 1", "'2\0x', 2", "1e400, Infinity", "1e-400, 0"})
  void readsBoundsMoreLoosely(String text, double bound) {
    assertThat(Doubles.parse(Slice.constant(text))).isNaN();
    assertThat(Doubles.parseBound(Slice.constant(text))).isEqualTo(bound);
  }

  @ParameterizedTest
  @CsvSource({
    "2, 2",
    "-0.0, -0",
    "-1.1, -1.1000000000000001",
    "1e20, 1e+20",
    "1e-7, 9.9999999999999995e-08",
    "-Infinity, -inf"
  })
  void spellsAllDigits(double value, String spelling) {
    buffer.advance(Doubles.writeAllDigits(value, buffer.reserve(Doubles.MAX_LENGTH)));
    assertThat(buffer.view(new Slice())).hasToString(spelling);
  }

  @Test
  void everySpellingReadsBackTheSame() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      double value = Double.longBitsToDouble(random.nextLong());
      if (Double.isFinite(value)) {
        assertThat(Double.parseDouble(spell(value))).isEqualTo(value);
        assertThat(Doubles.parse(buffer.view(new Slice()))).isEqualTo(value);
      }
    }
  }

  @Test
  void shortDecimalsAreRoundedAsTheJdkRoundsThem() {
    Random random = new Random(2);
    for (int i = 0; i < 20_000; i++) {
      long digits = random.nextLong() >> random.nextInt(Long.SIZE);
      String text = BigDecimal.valueOf(digits, random.nextInt(22)).toPlainString();
      assertThat(Doubles.parse(Slice.constant(text))).as(text).isEqualTo(Double.parseDouble(text));
    }
  }

  @Test
  void longNumbersAndExponentsAreRoundedAsTheJdkRoundsThemEvenNearTies() {
    Random random = new Random(3);
    for (int i = 0; i < 10_000; i++) {
      int twos = i % 8 == 0 ? random.nextInt(-1070, 1023) : random.nextInt(-70, 70);
      double below = Math.scalb(1 + random.nextDouble(), twos);
      BigDecimal tie =
          new BigDecimal(Math.ulp(below)).divide(BigDecimal.TWO).add(new BigDecimal(below));
      String text = tie.round(new MathContext(random.nextInt(1, 40))).toString();
      assertThat(Doubles.parse(Slice.constant(text))).as(text).isEqualTo(Double.parseDouble(text));
    }
  }

  private String spell(double value) {
    buffer.truncate(0);
    buffer.advance(Doubles.write(value, buffer.reserve(Doubles.MAX_LENGTH)));
    assertThat(buffer.size()).isLessThanOrEqualTo(Doubles.MAX_LENGTH);
    return buffer.view(new Slice()).toString();
  }
}
