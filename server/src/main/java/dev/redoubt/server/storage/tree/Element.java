package dev.redoubt.server.storage.tree;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;

/**
 * A member with its score. Most scores are counts or timestamps, so whole numbers take only the
 * bytes that they need.
 *
 * <pre>
 * | member blob | further bytes, 0 to 6 (3 bits) | signed whole number (5 to 53 bits) |
 * | member blob | 7 (1)                          | double (8)                         |
 * </pre>
 */
public final class Element {
  private static final int FORM_BITS = 3;
  private static final int FORM_MASK = (1 << FORM_BITS) - 1;
  private static final int DOUBLE_FORM = FORM_MASK;
  private static final int DOUBLE_FORM_BYTES = 1 + Double.BYTES;

  private Element() {}

  public static int size(Slice member, double score) {
    return Blob.size(member.length()) + scoreBytes(formOf(score));
  }

  public static int size(long element) {
    long score = Blob.end(element);
    return (int) (score - element) + scoreBytes(Memory.getByte(score) & FORM_MASK);
  }

  public static void write(long element, Slice member, double score) {
    long at = Blob.write(element, member);
    int form = formOf(score);
    if (form == DOUBLE_FORM) {
      Memory.putByte(at, form);
      Memory.putDouble(at + 1, score);
      return;
    }
    long word = (long) score << FORM_BITS | form;
    for (int i = 0; i <= form; i++) {
      Memory.putByte(at + i, (int) (word >> (i * Byte.SIZE)));
    }
  }

  public static double score(long element) {
    long at = Blob.end(element);
    // The allocator lets this load run past the block; the excess is shifted out.
    long word = Memory.getLongAndExcess(at);
    int form = (int) word & FORM_MASK;
    if (form == DOUBLE_FORM) {
      return Memory.getDouble(at + 1);
    }
    int excess = Long.SIZE - scoreBytes(form) * Byte.SIZE;
    return (double) (word << excess >> (excess + FORM_BITS));
  }

  /** Whether the element's member comes before {@code member}, or with {@code orEqual} is it. */
  public static boolean isBelow(long element, Slice member, boolean orEqual) {
    int length = Blob.length(element);
    long bytes = element + Blob.prefixBytes(length);
    int order = Memory.compare(bytes, member.address(), Math.min(length, member.length()));
    return (order != 0 ? order : length - member.length()) < (orEqual ? 1 : 0);
  }

  private static int formOf(double score) {
    long whole = (long) score;
    // Comparing bits keeps the sign of a zero.
    if (Double.doubleToRawLongBits((double) whole) != Double.doubleToRawLongBits(score)) {
      return DOUBLE_FORM;
    }
    int magnitudeBits = Long.SIZE - Long.numberOfLeadingZeros(whole < 0 ? ~whole : whole);
    return Math.min((magnitudeBits + FORM_BITS) / Byte.SIZE, DOUBLE_FORM);
  }

  private static int scoreBytes(int form) {
    return form == DOUBLE_FORM ? DOUBLE_FORM_BYTES : 1 + form;
  }
}
