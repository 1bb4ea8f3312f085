package dev.redoubt.server.storage.hyperloglog;

import static dev.redoubt.server.storage.hyperloglog.DenseRegisters.COUNT;
import static dev.redoubt.server.storage.hyperloglog.DenseRegisters.VALUES;

import java.util.Arrays;

/**
 * How many registers hold each value, and the cardinality that follows by the improved estimator of
 * Otmar Ertl's "New cardinality estimation algorithms for HyperLogLog sketches". The order of the
 * floating-point operations is the paper's, as it is in Redis, so the two round alike.
 */
final class Histogram {
  /** A register holds at most one more than this. */
  static final int RANK_BITS = Long.SIZE - DenseRegisters.INDEX_BITS;

  private static final double ALPHA = 0.5 / StrictMath.log(2);

  private final int[] registers = new int[VALUES];

  long estimateSparse(Runs runs) {
    Arrays.fill(registers, 0);
    while (runs.next()) {
      registers[runs.value()] += runs.length();
    }
    return estimate();
  }

  long estimateDense(long address) {
    Arrays.fill(registers, 0);
    for (int index = 0; index < COUNT; index++) {
      registers[DenseRegisters.get(address, index)]++;
    }
    return estimate();
  }

  /** Stands for registers that are all zero, to be followed with {@link #move}. */
  void clear() {
    Arrays.fill(registers, 0);
    registers[0] = COUNT;
  }

  void move(int oldValue, int newValue) {
    registers[oldValue]--;
    registers[newValue]++;
  }

  long estimate() {
    double m = COUNT;
    double z = m * tau((m - registers[RANK_BITS + 1]) / m);
    for (int value = RANK_BITS; value >= 1; value--) {
      z = (z + registers[value]) * 0.5;
    }
    return estimate(z, registers[0]);
  }

  /** {@code z} is the sum of {@code 2^-value} over the registers that are not zeros. */
  static long estimate(double z, int zeros) {
    double m = COUNT;
    return Math.round(ALPHA * m * m / (z + m * sigma(zeros / m)));
  }

  /** Corrects for empty registers: x + the sum over k of 2^(k-1) x^(2^k). */
  private static double sigma(double x) {
    if (x == 1) {
      return Double.POSITIVE_INFINITY;
    }
    double sum = x;
    for (double power = x * x, weight = 1; sum + power * weight != sum; weight *= 2) {
      sum += power * weight;
      power *= power;
    }
    return sum;
  }

  /** Corrects for saturated registers: (1 - x - the sum over k of 2^-k (1 - x^(2^-k))^2) / 3. */
  private static double tau(double x) {
    if (x == 0 || x == 1) {
      return 0;
    }
    double sum = 1 - x;
    double root = x;
    for (double weight = 0.5, previous = Double.NaN; sum != previous; weight /= 2) {
      root = Math.sqrt(root);
      previous = sum;
      sum -= (1 - root) * (1 - root) * weight;
    }
    return sum / 3;
  }
}
