package dev.redoubt.server.command;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.redoubt.bytes.Integers;
import dev.redoubt.server.engine.CommandException;
import java.math.BigInteger;

/**
 * The x87's 80-bit floating point, in which Redis adds decimals. Its 64-bit mantissa is why 0.1
 * plus 0.2 is 0.3 there, and a {@code double} would give other digits.
 *
 * <p>The magnitude is the unsigned {@code mantissa * 2^exponent}, and the mantissa's top bit is set
 * unless the exponent is the least. Results are worked out in two words, {@code high} before the
 * point and {@code low} after it. Whatever does not fit sets the last bit of {@code low}, which is
 * all that rounding needs to know of it.
 */
public record ExtendedFloat(boolean isNegative, long mantissa, int exponent) {
  private static final int MIN_EXPONENT = -16_445;
  private static final int MAX_EXPONENT = 16_384 - Long.SIZE;
  private static final long TOP_BIT = Long.MIN_VALUE;

  /** Ten to the 17th, since that many decimals are spelled. */
  private static final long DECIMALS_SCALE = 100_000_000_000_000_000L;

  public static final ExtendedFloat ZERO = new ExtendedFloat(false, 0, MIN_EXPONENT);
  public static final ExtendedFloat LARGEST = new ExtendedFloat(false, -1, MAX_EXPONENT);
  static final ExtendedFloat INFINITY = new ExtendedFloat(false, TOP_BIT, MAX_EXPONENT + 1);

  /** To {@code magnitude * 2^exponent}. */
  static ExtendedFloat nearest(boolean isNegative, BigInteger magnitude, int exponent) {
    int dropped =
        Math.max(magnitude.bitLength() - 2 * Long.SIZE, MIN_EXPONENT - Long.SIZE - exponent);
    BigInteger kept = magnitude.shiftRight(dropped);
    long low = kept.longValue() | (magnitude.getLowestSetBit() < dropped ? 1 : 0);
    long high = kept.shiftRight(Long.SIZE).longValue();
    return nearest(isNegative, high, low, exponent + dropped + Long.SIZE);
  }

  /** To {@code high.low * 2^exponent}, whose exponent is not below the least. */
  static ExtendedFloat nearest(boolean isNegative, long high, long low, int exponent) {
    if ((high | low) == 0) {
      return ZERO;
    }
    int zeros = Long.numberOfLeadingZeros(high) + (high == 0 ? Long.numberOfLeadingZeros(low) : 0);
    int shift = Math.min(zeros, exponent - MIN_EXPONENT);
    long truncated = shifted(high, shift) | shifted(low, shift - Long.SIZE);
    long mantissa = rounded(truncated, shifted(low, shift));
    return mantissa == 0 && truncated != 0
        ? new ExtendedFloat(isNegative, TOP_BIT, exponent - shift + 1)
        : new ExtendedFloat(isNegative, mantissa, exponent - shift);
  }

  public int signum() {
    return mantissa == 0 ? 0 : isNegative ? -1 : 1;
  }

  public boolean isInfinite() {
    return exponent > MAX_EXPONENT;
  }

  public ExtendedFloat negated() {
    return new ExtendedFloat(!isNegative, mantissa, exponent);
  }

  public ExtendedFloat plus(ExtendedFloat other) {
    boolean isSmaller =
        exponent == other.exponent
            ? Long.compareUnsigned(mantissa, other.mantissa) < 0
            : exponent < other.exponent;
    return isSmaller ? other.plusSmaller(this) : plusSmaller(other);
  }

  private ExtendedFloat plusSmaller(ExtendedFloat other) {
    // Both are halved, which leaves room for a carry.
    long high = mantissa >>> 1;
    long low = mantissa << (Long.SIZE - 1);
    int shift = exponent - other.exponent + 1;
    long otherHigh = shifted(other.mantissa, -shift);
    long otherLow = shiftedOut(other.mantissa, shift);
    if (isNegative == other.isNegative) {
      long carry = Long.compareUnsigned(low + otherLow, low) < 0 ? 1 : 0;
      return nearest(isNegative, high + otherHigh + carry, low + otherLow, exponent + 1);
    }
    long borrow = Long.compareUnsigned(low, otherLow) < 0 ? 1 : 0;
    return nearest(isNegative, high - otherHigh - borrow, low - otherLow, exponent + 1);
  }

  public boolean exceeds(ExtendedFloat other) {
    return plus(other.negated()).signum() > 0;
  }

  public byte[] spellSum(ExtendedFloat other) {
    ExtendedFloat sum = plus(other);
    if (isInfinite() || other.isInfinite() || sum.isInfinite()) {
      throw new CommandException("ERR increment would produce NaN or Infinity");
    }
    return sum.spell();
  }

  /** As Redis stores it: at most 17 decimals, and no exponent. */
  public byte[] spell() {
    String magnitude = exponent < -1 ? spellSmall() : spellLarge();
    return (isNegative && !magnitude.equals("0") ? "-" + magnitude : magnitude).getBytes(US_ASCII);
  }

  private String spellLarge() {
    BigInteger halves = new BigInteger(Long.toUnsignedString(mantissa)).shiftLeft(exponent + 1);
    return halves.shiftRight(1) + (halves.testBit(0) ? ".5" : "");
  }

  /** Of a magnitude that fits a long, even when it is rounded up. */
  private String spellSmall() {
    int leadingZeros = Math.max(-exponent - Long.SIZE, 0);
    long fraction = shifted(mantissa, Long.SIZE + exponent + leadingZeros);
    long high = Math.unsignedMultiplyHigh(fraction, DECIMALS_SCALE);
    long low = fraction * DECIMALS_SCALE;
    long rest = leadingZeros == 0 ? low : shiftedOut(high, leadingZeros) | (low == 0 ? 0 : 1);
    long decimals = rounded(shifted(high, -leadingZeros), rest);

    var text = new StringBuilder(2 * Integers.MAX_LENGTH);
    text.append(shifted(mantissa, exponent) + decimals / DECIMALS_SCALE);
    int point = text.length();
    // The added 1 keeps the zeros after it, and then gives way to the point.
    text.append(DECIMALS_SCALE + decimals % DECIMALS_SCALE).setCharAt(point, '.');
    int last = text.length() - 1;
    while (text.charAt(last) == '0') {
      last--;
    }
    return text.substring(0, last == point ? point : last + 1);
  }

  /** To a whole number, a tie going to the even neighbour. */
  private static long rounded(long high, long low) {
    return high + (Long.compareUnsigned(low | (high & 1), TOP_BIT) > 0 ? 1 : 0);
  }

  /** To the left by any number of bits, or to the right by a negative one. */
  private static long shifted(long word, int bits) {
    return Math.abs(bits) >= Long.SIZE ? 0 : bits >= 0 ? word << bits : word >>> -bits;
  }

  /** What a shift to the right moves past the point. */
  private static long shiftedOut(long word, int bits) {
    long lost = shifted(word, Math.max(2 * Long.SIZE - bits, 0));
    return shifted(word, Long.SIZE - bits) | (lost == 0 ? 0 : 1);
  }
}
