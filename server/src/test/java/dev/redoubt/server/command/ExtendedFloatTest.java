package dev.redoubt.server.command;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.bytes.Slice;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks the arithmetic in words against exact decimals that are rounded to 64 bits. */
class ExtendedFloatTest {
  private static final int SEEDS = Integer.getInteger("float.seeds", 10_000);

  @Test
  void readsDecimalsToTheNearestValue() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      String text =
          (random.nextBoolean() ? "-" : "")
              + (random.nextInt(3) == 0 ? "0" : digits(random))
              + (random.nextInt(9) == 0 ? "" : "." + digits(random))
              + (random.nextInt(9) == 0 ? "e" + random.nextInt(-40, 40) : "");
      assertThat(exact(parse(text))).as(text).isEqualByComparingTo(nearest(new BigDecimal(text)));
    }
  }

  @Test
  void addsAndSpellsToTheNearestValue() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      int exponent = random.nextInt(-140, 10);
      int spread = 1 << random.nextInt(9);
      ExtendedFloat first = randomFloat(random, exponent);
      ExtendedFloat second = randomFloat(random, exponent + random.nextInt(-spread, spread));
      BigDecimal sum = nearest(exact(first).add(exact(second)));

      assertThat(exact(first.plus(second))).as("seed %d", seed).isEqualByComparingTo(sum);
      assertThat(new String(first.spellSum(second), US_ASCII))
          .as("seed %d", seed)
          .isEqualTo(sum.setScale(17, RoundingMode.HALF_EVEN).stripTrailingZeros().toPlainString());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0x1p-16445, 0x1p-16445, 0x1p-16444",
    "0x3p-16446, 0, 0x2p-16445",
    "0x1p-16382, -0x1p-16445, 0x7fffffffffffffffp-16445",
    "0x7fffffffffffffffp-16445, 0x1p-16445, 0x1p-16382",
    "0xffffffffffffffffp16320, 0x1p16318, 0xffffffffffffffffp16320",
    "0xffffffffffffffffp16320, 0x1p16319, inf",
    "576460752303423488.03125, 0, 576460752303423488",
    "576460752303423488.09375, 0, 576460752303423488.125"
  })
  void roundsAtTiesAndAtTheEndsOfItsRange(String first, String second, String sum) {
    assertThat(parse(first).plus(parse(second))).isEqualTo(parse(sum));
  }

  private static ExtendedFloat parse(String text) {
    ExtendedFloat value = ExtendedFloats.parse(Slice.constant(text));
    assertThat(value).as(text).isNotNull();
    return value;
  }

  private static String digits(Random random) {
    String alphabet = random.nextBoolean() ? "0123456789" : random.nextBoolean() ? "0005" : "9";
    var digits = new StringBuilder();
    for (int left = random.nextInt(1, 21); left > 0; left--) {
      digits.append(alphabet.charAt(random.nextInt(alphabet.length())));
    }
    return digits.toString();
  }

  /** Runs of equal bits lead to ties, long carries and cancellation. */
  private static ExtendedFloat randomFloat(Random random, int exponent) {
    long bits = random.nextLong() >> random.nextInt(Long.SIZE) << random.nextInt(Long.SIZE);
    long mantissa = (random.nextInt(4) == 0 ? random.nextLong() : bits) | Long.MIN_VALUE;
    return new ExtendedFloat(random.nextBoolean(), mantissa, exponent);
  }

  private static BigDecimal exact(ExtendedFloat value) {
    if (value.signum() == 0) {
      return BigDecimal.ZERO;
    }
    String sign = value.isNegative() ? "-" : "";
    return new BigDecimal(sign + Long.toUnsignedString(value.mantissa()))
        .multiply(twoToThe(value.exponent()));
  }

  private static BigDecimal nearest(BigDecimal value) {
    int headroom = 512;
    BigInteger raised = value.abs().multiply(twoToThe(headroom)).toBigInteger();
    int exponent = raised.bitLength() - headroom - Long.SIZE;
    BigDecimal mantissa = value.multiply(twoToThe(-exponent)).setScale(0, RoundingMode.HALF_EVEN);
    return mantissa.multiply(twoToThe(exponent));
  }

  private static BigDecimal twoToThe(int power) {
    return power < 0 ? new BigDecimal("0.5").pow(-power) : BigDecimal.TWO.pow(power);
  }
}
