package dev.redoubt.server.lua.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Checks the spelling and reading of numbers against exact arithmetic, at and around ties. */
class NumberTextTest {
  private static final long SEED = 1;

  @Test
  void numbersAreRoundedFromTheirExactValues() {
    Random random = new Random(SEED);
    for (int i = 0; i < 20_000; i++) {
      long bound = Math.powExact(10L, random.nextInt(17));
      long head = random.nextInt(8) == 0 ? bound - 1 : random.nextLong(bound);
      String text = BigDecimal.valueOf(10 * head + 5, random.nextInt(20)).toPlainString();
      double tie = Double.parseDouble(text);
      assertThat(Numerals.parse(LuaString.of(text))).as("%s, seed %s", text, SEED).isEqualTo(tie);

      double value = tie + random.nextInt(-1, 2) * Math.ulp(tie);
      BigDecimal exact = new BigDecimal(value);
      int decimals = random.nextInt(20);
      assertThat(NumberFormat.fixed(value, decimals))
          .as("%s, seed %s", exact, SEED)
          .hasToString(exact.setScale(decimals, RoundingMode.HALF_EVEN).toPlainString());

      int digits = random.nextInt(1, NumberFormat.DIGITS + 1);
      String spelled = NumberFormat.spell(-value, digits).toString();
      assertThat(spelled).isEqualTo("-" + NumberFormat.spell(value, digits));
      assertThat(new BigDecimal(spelled).negate())
          .as("%s, seed %s", exact, SEED)
          .isEqualByComparingTo(exact.round(new MathContext(digits, RoundingMode.HALF_EVEN)));
    }
  }
}
