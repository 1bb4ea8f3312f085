package dev.redoubt.server.storage.hyperloglog;

import static dev.redoubt.server.storage.hyperloglog.DenseRegisters.BITS;
import static dev.redoubt.server.storage.hyperloglog.DenseRegisters.MASK;

import java.util.stream.IntStream;

/**
 * What each pair of registers adds to an estimate, which needs only the number of zeros and the sum
 * of {@code 2^-value} over the rest. Adding these up takes half as long as making a {@link
 * Histogram}. The terms of 32 registers can be added without one field running into the next.
 *
 * <pre>
 * | values that are too high (6 bits) | zeros (6 bits) | powers, in units of 2^-39 (44 bits) |
 * </pre>
 */
final class PairTerms {
  /**
   * Up to here a double holds the sum exactly, so the order of adding does not matter. It takes
   * hundreds of billions of elements to pass.
   */
  private static final int MAX_VALUE = 39;

  private static final int ZEROS_SHIFT = 44;
  private static final int TOO_HIGH_SHIFT = 50;
  private static final int PAIR_BITS = 2 * BITS;
  private static final int PAIRS = 1 << PAIR_BITS;

  private static final long[] TERMS =
      IntStream.range(0, PAIRS).mapToLong(pair -> term(pair & MASK) + term(pair >> BITS)).toArray();

  private PairTerms() {}

  /** As {@link Histogram#estimate()}, or -1 if a value is too high. */
  static long estimate(DenseMaximum registers) {
    long powers = 0;
    long counts = 0;
    long anyBits = 0;
    for (int triple = 0; triple < DenseMaximum.TRIPLES; triple++) {
      long sum = registers.sumOfTerms(triple);
      powers += sum & ((1L << ZEROS_SHIFT) - 1);
      counts += sum >>> ZEROS_SHIFT;
      anyBits |= sum;
    }
    return anyBits >>> TOO_HIGH_SHIFT == 0
        ? Histogram.estimate(Math.scalb((double) powers, -MAX_VALUE), (int) counts)
        : -1;
  }

  /** Of the pair in the lowest bits. */
  static long of(long bits) {
    return TERMS[(int) bits & (PAIRS - 1)];
  }

  static long ofFive(long bits) {
    return of(bits)
        + of(bits >>> PAIR_BITS)
        + of(bits >>> (2 * PAIR_BITS))
        + of(bits >>> (3 * PAIR_BITS))
        + of(bits >>> (4 * PAIR_BITS));
  }

  private static long term(int value) {
    return 1L
        << (value == 0 ? ZEROS_SHIFT : value > MAX_VALUE ? TOO_HIGH_SHIFT : MAX_VALUE - value);
  }
}
