package dev.redoubt.server.persistence;

import dev.redoubt.bytes.Memory;

/** RDB's checksum: the Jones polynomial, reflected, from zero. It takes 16 bytes a step. */
final class Crc64 {
  private static final long POLYNOMIAL = Long.reverse(0xAD93D23594C935A9L);

  private static final int STEP_BYTES = 2 * Long.BYTES;

  /** Row {@code n} holds the checksum of each byte value followed by {@code n} zero bytes. */
  private static final long[] TABLE = new long[STEP_BYTES << Byte.SIZE];

  static {
    for (int i = 0; i < TABLE.length; i++) {
      long crc = i < 256 ? i : TABLE[i - 256];
      for (int bit = 0; bit < Byte.SIZE; bit++) {
        crc = crc >>> 1 ^ (crc & 1) * POLYNOMIAL;
      }
      TABLE[i] = crc;
    }
  }

  private Crc64() {}

  /** Extends {@code checksum} over more bytes. */
  static long update(long checksum, long address, long length) {
    long crc = checksum;
    long next = address;
    long end = address + length;
    for (; next + STEP_BYTES <= end; next += STEP_BYTES) {
      crc = sum(Memory.getLong(next + Long.BYTES), 0) ^ sum(crc ^ Memory.getLong(next), Long.BYTES);
    }
    for (; next < end; next++) {
      crc = crc >>> Byte.SIZE ^ TABLE[(int) (crc ^ Memory.getByte(next)) & 0xFF];
    }
    return crc;
  }

  /** The checksum of a word followed by some zero bytes. */
  private static long sum(long word, int zeros) {
    return sum((int) word, zeros + Integer.BYTES) ^ sum((int) (word >>> Integer.SIZE), zeros);
  }

  private static long sum(int word, int zeros) {
    int row = zeros << Byte.SIZE;
    return (TABLE[row + 0x300 + (word & 0xFF)] ^ TABLE[row + 0x200 + (word >>> 8 & 0xFF)])
        ^ (TABLE[row + 0x100 + (word >>> 16 & 0xFF)] ^ TABLE[row + (word >>> 24)]);
  }
}
