package dev.redoubt.server.storage.bitmap;

import static dev.redoubt.server.storage.bitmap.Strides.STRIDE_BYTES;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;

/**
 * Bytes as a row of bits, in which bit 0 is the highest of the first byte. Ranges include both ends
 * and lie within the bytes.
 */
public final class Bits {
  public static final long NOT_FOUND = -1;

  /** Long enough for a vector loop to pay. */
  private static final int BLOCK_BYTES = 16 * 1024;

  private Bits() {}

  /** How many bytes it takes to hold the bits before {@code end}. */
  public static int bytesFor(long end) {
    return Math.toIntExact((end + 7) >> 3);
  }

  /** From 1 to 64 bits as an unsigned number. Those past the end are zeros. */
  public static long get(Slice bytes, long offset, int width) {
    long index = offset >> 3;
    int skipped = (int) offset & 7;
    long field = wordAt(bytes, index) << skipped;
    if (skipped + width > Long.SIZE) {
      field |= wordAt(bytes, index + Long.BYTES) >>> (Long.SIZE - skipped);
    }
    return field >>> (Long.SIZE - width);
  }

  /** Stores the lowest {@code width} bits of {@code value}. */
  public static void set(Slice bytes, long offset, int width, long value) {
    long address = bytes.address() + (offset >> 3);
    int skipped = (int) offset & 7;
    long rest = value << (Long.SIZE - width);
    for (int left = width; left > 0; address++) {
      int taken = Math.min(left, Byte.SIZE - skipped);
      int mask = between(skipped, skipped + taken - 1);
      int piece = (int) (rest >>> (Long.SIZE - Byte.SIZE + skipped));
      Memory.putByte(address, (Memory.getByte(address) & ~mask) | piece);
      rest <<= taken;
      left -= taken;
      skipped = 0;
    }
  }

  /** The offset of the first bit of a range that is as wanted, or {@link #NOT_FOUND}. */
  public static long find(Slice bytes, boolean wanted, long first, long last) {
    long unwanted = wanted ? 0 : -1;
    long index = first >> 3;
    long end = (last >> 3) + 1;
    long matches = (wordAt(bytes, index) ^ unwanted) & (-1L >>> (first & 7));
    while (matches == 0
        && end - index > Long.BYTES + BLOCK_BYTES
        && isBlockOf(unwanted, bytes.address() + index + Long.BYTES)) {
      index += BLOCK_BYTES;
    }
    while (matches == 0 && index + Long.BYTES < end) {
      index = skipStrides(bytes.address(), index + Long.BYTES, end, unwanted);
      matches = wordAt(bytes, index) ^ unwanted;
    }
    long found = index * Byte.SIZE + Long.numberOfLeadingZeros(matches);
    return found <= last ? found : NOT_FOUND;
  }

  /** The JIT vectorises this loop, since it has no early exit and no constant to fold away. */
  private static boolean isBlockOf(long word, long address) {
    long first = Memory.getLong(address);
    long differences = 0;
    for (int i = 0; i < BLOCK_BYTES / Long.BYTES; i++) {
      differences |= Memory.getLong(address + (long) i * Long.BYTES) ^ first;
    }
    return differences == 0 && first == word;
  }

  /** Passes over runs of {@code word}, and may stop short of their end. */
  private static long skipStrides(long address, long from, long end, long word) {
    int strides = (int) ((end - from) / STRIDE_BYTES);
    int i = 0;
    for (; i < strides; i++) {
      long at = address + from + (long) i * STRIDE_BYTES;
      long differences =
          (Memory.getLong(at) ^ word)
              | (Memory.getLong(at + Long.BYTES) ^ word)
              | (Memory.getLong(at + 2 * Long.BYTES) ^ word)
              | (Memory.getLong(at + 3 * Long.BYTES) ^ word);
      if (differences != 0) {
        break;
      }
    }
    return from + (long) i * STRIDE_BYTES;
  }

  /** The 64 bits from a byte on, the first of them highest. Those past the end are zeros. */
  private static long wordAt(Slice bytes, long index) {
    long left = bytes.length() - index;
    long address = bytes.address() + index;
    return Long.reverseBytes(
        left >= Long.BYTES
            ? Memory.getLong(address)
            : Memory.getUpTo7(address, (int) Math.max(left, 0)));
  }

  /** The mask of some bits of a byte. */
  static int between(int first, int last) {
    return (0xFF >> first) & (0xFF << (7 - last));
  }
}
