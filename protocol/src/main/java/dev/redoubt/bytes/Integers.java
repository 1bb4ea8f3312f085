package dev.redoubt.bytes;

import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Longs in decimal. Only one spelling of each is accepted: no plus, spaces, or leading zeros. */
public final class Integers {
  /** The length of {@code Long.MIN_VALUE}. */
  public static final int MAX_LENGTH = 20;

  /** What {@link #parse} gives for a misspelling, and for {@code Long.MIN_VALUE} itself. */
  private static final long SUSPECT = Long.MIN_VALUE;

  private static final Slice SMALLEST = Slice.constant(Long.toString(Long.MIN_VALUE));

  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(MAX_LENGTH - 1).toArray();
  private static final int[] DIGIT_PAIRS =
      IntStream.range(0, 100).map(n -> ('0' + n / 10) | (('0' + n % 10) << 8)).toArray();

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
    if (value == Long.MIN_VALUE) {
      return MAX_LENGTH;
    }
    long magnitude = Math.abs(value) | 1;
    // A bit is worth about 1233/4096 of a digit, which gives the count or one less.
    int digits = ((Long.SIZE - Long.numberOfLeadingZeros(magnitude)) * 1233) >> 12;
    return digits + (magnitude >= POWERS_OF_TEN[digits] ? 1 : 0) + (value < 0 ? 1 : 0);
  }

  /** Spells {@code value} at {@code address} and returns its length. */
  public static int write(long value, long address) {
    int length = length(value);
    long next = address + length;
    long negated = -Math.abs(value);
    while (negated <= -10) {
      long rest = negated / 100;
      next -= 2;
      Memory.putShort(next, DIGIT_PAIRS[(int) (rest * 100 - negated)]);
      negated = rest;
    }
    if (next > address) {
      // The odd digit. If there is none, this is the place of the sign.
      Memory.putByte(next - 1, (int) ('0' - negated));
    }
    if (value < 0) {
      Memory.putByte(address, '-');
    }
    return length;
  }
}
