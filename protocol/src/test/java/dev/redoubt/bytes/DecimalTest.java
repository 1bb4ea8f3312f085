package dev.redoubt.bytes;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecimalTest {
  @ParameterizedTest
  @CsvSource({
    "0, 3, 0.000, 0.000e+00, 0, 0.00",
    "-0.0, 1, -0.0, -0.0e+00, -0, -0",
    "0.125, 2, 0.12, 1.25e-01, 0.12, 0.12",
    "-999.96, 3, -999.960, -1.000e+03, -1e+03, -1.00e+03",
    "1200, 5, 1200.00000, 1.20000e+03, 1200, 1200.0",
    "0.0001, 2, 0.00, 1.00e-04, 0.0001, 0.00010",
    "4.9e-324, 2, 0.00, 4.94e-324, 4.9e-324, 4.9e-324"
  })
  void spellsAsPrintfDoes(
      double value, int precision, String f, String e, String g, String withZeros) {
    assertThat(Decimal.fixed(value, precision)).asString(US_ASCII).isEqualTo(f);
    assertThat(Decimal.scientific(value, precision)).asString(US_ASCII).isEqualTo(e);
    assertThat(Decimal.general(value, precision, false)).asString(US_ASCII).isEqualTo(g);
    assertThat(Decimal.general(value, precision, true)).asString(US_ASCII).isEqualTo(withZeros);
  }

  @Test
  void numbersOfAnySizeAreRoundedFromTheirExactValues() {
    Random random = new Random(1);
    for (int i = 0; i < 10_000; i++) {
      double value =
          i % 2 == 0
              ? Math.scalb(random.nextDouble(-1, 1), random.nextInt(-1074, 1024))
              : Math.pow(10, random.nextInt(-30, 30)) * (1 + random.nextInt(-2, 3) * Math.ulp(1.0));
      int precision = random.nextInt(1, 24);
      String text = new String(Decimal.general(value, precision, false), US_ASCII);
      assertThat(new BigDecimal(text))
          .as("%s to %d digits", value, precision)
          .isEqualByComparingTo(
              new BigDecimal(value, new MathContext(precision, RoundingMode.HALF_EVEN)));
    }
  }
}
