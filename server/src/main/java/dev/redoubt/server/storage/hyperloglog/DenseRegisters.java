package dev.redoubt.server.storage.hyperloglog;

import dev.redoubt.bytes.Memory;
import java.util.BitSet;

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
  static final int WORDS = BYTES / Long.BYTES;

  private static final int MASK = VALUES - 1;
  static final int GROUP_REGISTERS = 8;
  static final int GROUP_BYTES = GROUP_REGISTERS * BITS / Byte.SIZE;

  /** The top bit of each register. */
  private static final long[] TOPS = tops();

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

  /**
   * Raises each register to its counterpart in {@code source}. Those within a word are done in a
   * loop that the JIT vectorises, as long as it writes to an array: {@code scratch}, of {@link
   * #WORDS}. Two in every three words lie across a boundary, and are done singly.
   */
  static void raiseAll(long registers, long source, long[] scratch) {
    for (int i = 0; i < WORDS; i++) {
      long offset = (long) i * Long.BYTES;
      scratch[i] =
          max(Memory.getLong(registers + offset), Memory.getLong(source + offset), TOPS[i]);
    }
    Memory.copy(scratch, registers, BYTES);
    for (int offset = 0; offset < BYTES; offset += 3 * Long.BYTES) {
      raisePair(registers + offset + 7, source + offset + 7, MASK << 4);
      raisePair(registers + offset + 15, source + offset + 15, MASK << 6);
    }
  }

  private static void raisePair(long pair, long source, int mask) {
    int old = Memory.getShort(pair);
    Memory.putShort(pair, Math.max(old, (old & ~mask) | (Memory.getShort(source) & mask)));
  }

  /** Of each register that lies wholly in the words. The rest stays as in {@code a}. */
  private static long max(long a, long b, long tops) {
    // Top bits are set aside so that no subtraction borrows from the next register.
    long lowerBitsNotLess = (b | tops) - (a & ~tops);
    long notLess = ((b & ~a) | (~(a ^ b) & lowerBitsNotLess)) & tops & (-1L << (BITS - 1));
    long whereB = (notLess << 1) - (notLess >>> (BITS - 1));
    return a ^ ((a ^ b) & whereB);
  }

  private static long[] tops() {
    BitSet tops = new BitSet();
    for (int index = 1; index <= COUNT; index++) {
      tops.set(index * BITS - 1);
    }
    return tops.toLongArray();
  }

  static long group(long address) {
    return Integer.toUnsignedLong(Memory.getInt(address))
        | (long) Memory.getShort(address + Integer.BYTES) << Integer.SIZE;
  }
}
