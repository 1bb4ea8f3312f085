package dev.redoubt.server.storage.stream;

import dev.redoubt.bytes.Memory;

/** An unsigned number, seven bits to a byte, lowest first. A set top bit means that more follow. */
final class Varint {
  private static final int BITS = 7;
  private static final int MORE = 1 << BITS;

  private Varint() {}

  static int size(long value) {
    return Math.ceilDiv(Long.SIZE - Long.numberOfLeadingZeros(value | 1), BITS);
  }

  /** Returns the address just after it. */
  static long write(long address, long value) {
    long at = address;
    long rest = value;
    for (; rest >>> BITS != 0; rest >>>= BITS) {
      Memory.putByte(at++, (int) rest | MORE);
    }
    Memory.putByte(at, (int) rest);
    return at + 1;
  }

  static long read(long address) {
    long value = 0;
    for (int i = 0; ; i++) {
      int part = Memory.getByte(address + i);
      value |= (long) (part & ~MORE) << (i * BITS);
      if (part < MORE) {
        return value;
      }
    }
  }
}
