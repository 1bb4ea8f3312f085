package dev.redoubt.bytes;

/** Longs in decimal. Only one spelling of each is accepted: no plus, spaces, or leading zeros. */
public final class Integers {
  /** The length of {@code Long.MIN_VALUE}. */
  public static final int MAX_LENGTH = 20;

  /** What {@link #parse} gives for a misspelling, and for {@code Long.MIN_VALUE} itself. */
  private static final long SUSPECT = Long.MIN_VALUE;

  private static final Slice SMALLEST = Slice.constant(Long.toString(Long.MIN_VALUE));

  private Integers() {}

  public static boolean isValid(Slice text) {
    return isValid(text, parse(text));
  }

  /** As {@link #isValid(Slice)}, for a caller that has already parsed the text. */
  public static boolean isValid(Slice text, long parsed) {
    return parsed != SUSPECT || text.contentEquals(SMALLEST);
  }

  /** The number that {@code text} spells, provided that {@link #isValid} holds. */
  public static long parse(Slice text) {
    long next = text.address();
    long end = next + text.length();
    if (next == end) {
      return SUSPECT;
    }
    boolean negative = Memory.getByte(next) == '-';
    if (negative) {
      next++;
    }
    if (next == end || end - next >= MAX_LENGTH) {
      return SUSPECT;
    }
    if (Memory.getByte(next) == '0') {
      return text.length() == 1 ? 0 : SUSPECT;
    }
    long magnitude = 0;
    for (; next < end; next++) {
      int digit = Memory.getByte(next) - '0';
      if (digit < 0 || digit > 9) {
        return SUSPECT;
      }
      magnitude = magnitude * 10 + digit;
    }
    // Nineteen digits fit 64 unsigned bits, so overflow shows in the sign.
    if (magnitude < 0) {
      return SUSPECT;
    }
    return negative ? -magnitude : magnitude;
  }

  /** How many characters {@code value} takes. */
  public static int length(long value) {
    int length = value < 0 ? 2 : 1;
    long negated = -Math.abs(value);
    for (long bound = -10; negated <= bound; bound *= 10) {
      length++;
      if (bound < Long.MIN_VALUE / 10) {
        break;
      }
    }
    return length;
  }

  /** Spells {@code value} at {@code address} and returns its length. */
  public static int write(long value, long address) {
    int length = length(value);
    long next = address + length;
    long negated = -Math.abs(value);
    do {
      long rest = negated / 10;
      Memory.putByte(--next, (int) ('0' + rest * 10 - negated));
      negated = rest;
    } while (negated != 0);
    if (value < 0) {
      Memory.putByte(address, '-');
    }
    return length;
  }
}
