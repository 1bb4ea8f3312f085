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

  private static final int PAIR_BITS = 2 * DenseRegisters.BITS;
  private static final int PAIRS = 1 << PAIR_BITS;
  private static final double ALPHA = 0.5 / StrictMath.log(2);

  private final int[] registers = new int[VALUES];

  /** Counting neighbours together halves the increments, and they less often wait on each other. */
  private final int[] pairs = new int[PAIRS];

  long estimateSparse(Runs runs) {
    Arrays.fill(registers, 0);
    while (runs.next()) {
      registers[runs.value()] += runs.length();
    }
    return estimate();
  }

  long estimateDense(long address) {
    Arrays.fill(registers, 0);
    countPairs(address, pairs);
    splitPairs();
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

  private static void countPairs(long address, int[] pairs) {
    // A mask that is made of the length spares the checks of each index.
    int mask = pairs.length - 1;
    for (int i = 0; i < COUNT / DenseRegisters.GROUP_REGISTERS; i++) {
      long group = DenseRegisters.group(address + (long) i * DenseRegisters.GROUP_BYTES);
      pairs[(int) group & mask]++;
      pairs[(int) (group >>> PAIR_BITS) & mask]++;
      pairs[(int) (group >>> (2 * PAIR_BITS)) & mask]++;
      pairs[(int) (group >>> (3 * PAIR_BITS)) & mask]++;
    }
  }

  /** Leaves the pairs cleared. Most of them have values that no register reaches. */
  private void splitPairs() {
    int high = 0;
    for (int left = COUNT / 2; left > 0; high++) {
      int withThisHigh = 0;
      for (int low = 0; low < VALUES; low++) {
        int count = pairs[high * VALUES + low];
        registers[low] += count;
        withThisHigh += count;
      }
      registers[high] += withThisHigh;
      left -= withThisHigh;
    }
    Arrays.fill(pairs, 0, high * VALUES, 0);
  }

  long estimate() {
    double m = COUNT;
    double z = m * tau((m - registers[RANK_BITS + 1]) / m);
    for (int value = RANK_BITS; value >= 1; value--) {
      z = (z + registers[value]) * 0.5;
    }
    z += m * sigma(registers[0] / m);
    return Math.round(ALPHA * m * m / z);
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
