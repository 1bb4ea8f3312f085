package dev.redoubt.server.storage.memory;

/**
 * The sizes that blocks come in: every 2 bytes up to 128, where most entries are and each byte
 * counts, then eight to a doubling, so that a value that keeps growing moves rarely.
 */
public final class SizeClasses {
  private static final int MIN_BYTES = 4;
  private static final int FINE_STEP_BITS = 1;
  private static final int FINE_LIMIT_BITS = 7;
  private static final int STEPS_BELOW_MIN = (MIN_BYTES - 1) >> FINE_STEP_BITS;
  private static final int FINE_CLASSES =
      (1 << (FINE_LIMIT_BITS - FINE_STEP_BITS)) - STEPS_BELOW_MIN;
  private static final int STEPS_PER_DOUBLING_BITS = 3;

  private SizeClasses() {}

  /** The size of the block that a request for {@code bytes} gets. */
  public static long roundUp(long bytes) {
    long last = Math.max(bytes, MIN_BYTES) - 1;
    return (last | ((1L << stepBits(last)) - 1)) + 1;
  }

  /** Classes are numbered from 0, smallest first. */
  static int index(long bytes) {
    long last = Math.max(bytes, MIN_BYTES) - 1;
    int stepBits = stepBits(last);
    int steps = (int) (last >> stepBits);
    if (stepBits == FINE_STEP_BITS) {
      return steps - STEPS_BELOW_MIN;
    }
    int doublings = stepBits + STEPS_PER_DOUBLING_BITS - FINE_LIMIT_BITS;
    return FINE_CLASSES + ((doublings - 1) << STEPS_PER_DOUBLING_BITS) + steps;
  }

  private static int stepBits(long last) {
    return last >> FINE_LIMIT_BITS == 0
        ? FINE_STEP_BITS
        : 63 - Long.numberOfLeadingZeros(last) - STEPS_PER_DOUBLING_BITS;
  }
}
