package dev.redoubt.server.command.bitmap;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.CommandException;
import java.util.stream.IntStream;

/** A kind of integer inside a bitmap, such as {@code i16} or {@code u8}. */
record FieldType(boolean signed, int width) {
  private static final FieldType[] SIGNED = upTo(Long.SIZE, true);
  private static final FieldType[] UNSIGNED = upTo(Long.SIZE - 1, false);

  /** Where a number lies relative to a type's range. */
  enum Fit {
    BELOW,
    WITHIN,
    ABOVE
  }

  static FieldType parse(Slice name) {
    int width = width(name);
    int letter = width == 0 ? 0 : name.byteAt(0);
    FieldType[] types = letter == 'i' ? SIGNED : UNSIGNED;
    if ((letter != 'i' && letter != 'u') || width > types.length) {
      throw new CommandException(
          "ERR Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but"
              + " i64 is.");
    }
    return types[width - 1];
  }

  /** 0 unless one or two digits follow the first character. */
  private static int width(Slice name) {
    int width = 0;
    for (int i = 1; i < name.length(); i++) {
      int digit = name.byteAt(i) - '0';
      if (digit < 0 || digit > 9 || i > 2 || width + digit == 0) {
        return 0;
      }
      width = width * 10 + digit;
    }
    return width;
  }

  private static FieldType[] upTo(int maxWidth, boolean signed) {
    return IntStream.rangeClosed(1, maxWidth)
        .mapToObj(width -> new FieldType(signed, width))
        .toArray(FieldType[]::new);
  }

  long max() {
    return Long.MAX_VALUE >> (Long.SIZE - width - (signed ? 0 : 1));
  }

  long min() {
    return signed ? ~max() : 0;
  }

  /** The number that the lowest {@code width} bits stand for. */
  long wrap(long bits) {
    int unused = Long.SIZE - width;
    return signed ? (bits << unused) >> unused : (bits << unused) >>> unused;
  }

  /**
   * To Redis a negative number is above an unsigned range, and so is one whose distance from the
   * top of a narrow signed range overflows.
   */
  Fit fit(long value) {
    if (signed ? width < Long.SIZE && max() - value < 0 : value < 0 || value > max()) {
      return Fit.ABOVE;
    }
    return value < min() ? Fit.BELOW : Fit.WITHIN;
  }

  /** {@code value} is within the range. */
  Fit fitOfSum(long value, long increment) {
    long sum = value + increment;
    if (increment > 0) {
      return sum < value || sum > max() ? Fit.ABOVE : Fit.WITHIN;
    }
    return sum > value || sum < min() ? Fit.BELOW : Fit.WITHIN;
  }
}
