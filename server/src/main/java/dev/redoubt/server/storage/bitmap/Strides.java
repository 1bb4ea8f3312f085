package dev.redoubt.server.storage.bitmap;

import dev.redoubt.bytes.Memory;

/**
 * Combines two runs of native bytes, a whole number of strides long. The target may be either.
 *
 * <p>The JIT does not vectorise a plain loop that writes native memory, which might overlap what it
 * reads. It does these, which read four words before they write any, and count in bytes.
 */
final class Strides {
  static final int STRIDE_BYTES = 4 * Long.BYTES;

  private Strides() {}

  static void and(long target, long a, long b, int bytes) {
    for (int i = 0; i < bytes; i += STRIDE_BYTES) {
      put(
          target + i,
          word(a + i, 0) & word(b + i, 0),
          word(a + i, 1) & word(b + i, 1),
          word(a + i, 2) & word(b + i, 2),
          word(a + i, 3) & word(b + i, 3));
    }
  }

  static void andNot(long target, long a, long b, int bytes) {
    for (int i = 0; i < bytes; i += STRIDE_BYTES) {
      put(
          target + i,
          word(a + i, 0) & ~word(b + i, 0),
          word(a + i, 1) & ~word(b + i, 1),
          word(a + i, 2) & ~word(b + i, 2),
          word(a + i, 3) & ~word(b + i, 3));
    }
  }

  static void or(long target, long a, long b, int bytes) {
    for (int i = 0; i < bytes; i += STRIDE_BYTES) {
      put(
          target + i,
          word(a + i, 0) | word(b + i, 0),
          word(a + i, 1) | word(b + i, 1),
          word(a + i, 2) | word(b + i, 2),
          word(a + i, 3) | word(b + i, 3));
    }
  }

  static void xor(long target, long a, long b, int bytes) {
    for (int i = 0; i < bytes; i += STRIDE_BYTES) {
      put(
          target + i,
          word(a + i, 0) ^ word(b + i, 0),
          word(a + i, 1) ^ word(b + i, 1),
          word(a + i, 2) ^ word(b + i, 2),
          word(a + i, 3) ^ word(b + i, 3));
    }
  }

  private static long word(long stride, int index) {
    return Memory.getLong(stride + (long) index * Long.BYTES);
  }

  private static void put(long stride, long first, long second, long third, long fourth) {
    Memory.putLong(stride, first);
    Memory.putLong(stride + Long.BYTES, second);
    Memory.putLong(stride + 2 * Long.BYTES, third);
    Memory.putLong(stride + 3 * Long.BYTES, fourth);
  }
}
