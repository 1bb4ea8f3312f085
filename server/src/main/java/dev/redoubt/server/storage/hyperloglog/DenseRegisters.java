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

  private static final int MASK = VALUES - 1;
  static final int GROUP_REGISTERS = 8;
  static final int GROUP_BYTES = GROUP_REGISTERS * BITS / Byte.SIZE;

  /** The top bit of each register of a group. */
  private static final long TOPS = 0x8208_2082_0820L;

  private DenseRegisters() {}

  /** Sets a register to {@code value} unless it is higher. */
  static void raise(long registers, int index, int value) {
    int rise = Math.max(value - get(registers, index), 0);
    int pair = pairOffset(index);
    int shift = index * BITS - pair * Byte.SIZE;
    Memory.putShort(registers + pair, Memory.getShort(registers + pair) + (rise << shift));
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

  /** Raises each register to its counterpart in {@code source}. */
  static void raiseAll(long registers, long source) {
    for (int offset = 0; offset < BYTES; offset += GROUP_BYTES) {
      long group = max(group(registers + offset), group(source + offset));
      Memory.putInt(registers + offset, (int) group);
      Memory.putShort(registers + offset + Integer.BYTES, (int) (group >>> Integer.SIZE));
    }
  }

  private static long max(long a, long b) {
    // Top bits are set aside so that no subtraction borrows from the next register.
    long lowerBitsNotLess = (a | TOPS) - (b & ~TOPS);
    long notLess = ((a & ~b) | (~(a ^ b) & lowerBitsNotLess)) & TOPS;
    long whereA = (notLess << 1) - (notLess >>> (BITS - 1));
    return b ^ ((a ^ b) & whereA);
  }

  static long group(long address) {
    return Integer.toUnsignedLong(Memory.getInt(address))
        | (long) Memory.getShort(address + Integer.BYTES) << Integer.SIZE;
  }
}
