package dev.redoubt.server.persistence;

import dev.redoubt.bytes.Memory;

/** RDB's checksum: the Jones polynomial, reflected, from zero. It takes eight bytes a step. */
final class Crc64 {
  private static final long POLYNOMIAL = Long.reverse(0xAD93D23594C935A9L);

  /** Row {@code n} holds the checksum of each byte value followed by {@code n} zero bytes. */
  private static final long[] TABLE = new long[Long.BYTES << Byte.SIZE];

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
    for (; next + Long.BYTES <= end; next += Long.BYTES) {
      long word = crc ^ Memory.getLong(next);
      crc = 0;
      for (int row = 0; row < Long.BYTES; row++) {
        int value = (int) (word >>> (56 - Byte.SIZE * row)) & 0xFF;
        crc ^= TABLE[(row << Byte.SIZE) | value];
      }
    }
    for (; next < end; next++) {
      crc = crc >>> Byte.SIZE ^ TABLE[(int) (crc ^ Memory.getByte(next)) & 0xFF];
    }
    return crc;
  }
}
