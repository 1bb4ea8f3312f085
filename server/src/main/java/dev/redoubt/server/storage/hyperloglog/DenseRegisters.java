package dev.redoubt.server.storage.hyperloglog;

import dev.redoubt.bytes.Memory;

/**
 * All the registers, six bits each, packed from the lowest bit of the first byte on. Six bytes hold
 * a group of eight, which is worked on as one number.
 */
final class DenseRegisters {
  static final int INDEX_BITS = 14;
  static final int COUNT = 1 << INDEX_BITS;

  static final int BITS = 6;
  static final int VALUES = 1 << BITS;
  static final int BYTES = COUNT * BITS / Byte.SIZE;

  static final int MASK = VALUES - 1;
  private static final int GROUP_REGISTERS = 8;
  private static final int GROUP_BYTES = GROUP_REGISTERS * BITS / Byte.SIZE;

  private DenseRegisters() {}

  /** Sets a register to {@code value} unless it is higher, and returns what it was. */
  static int raise(long registers, int index, int value) {
    int old = get(registers, index);
    int rise = Math.max(value - old, 0);
    int pair = pairOffset(index);
    int shift = index * BITS - pair * Byte.SIZE;
    Memory.putShort(registers + pair, Memory.getShort(registers + pair) + (rise << shift));
    return old;
  }

  static int get(long registers, int index) {
    int pair = pairOffset(index);
    return (Memory.getShort(registers + pair) >> (index * BITS - pair * Byte.SIZE)) & MASK;
  }

  /** The first register from {@code from} on that is not zero, or {@link #COUNT}. */
  static int nextSet(long registers, int from) {
    for (int index = from; index < COUNT; index = (index | (GROUP_REGISTERS - 1)) + 1) {
      long group = group(registers + (long) (index / GROUP_REGISTERS) * GROUP_BYTES);
      long rest = group >>> (index % GROUP_REGISTERS * BITS);
      if (rest != 0) {
        return index + Long.numberOfTrailingZeros(rest) / BITS;
      }
    }
    return COUNT;
  }

  /** Of two bytes that hold the whole register. */
  private static int pairOffset(int index) {
    return Math.min(index * BITS / Byte.SIZE, BYTES - Short.BYTES);
  }

  private static long group(long address) {
    return Integer.toUnsignedLong(Memory.getInt(address))
        | (long) Memory.getShort(address + Integer.BYTES) << Integer.SIZE;
  }
}
