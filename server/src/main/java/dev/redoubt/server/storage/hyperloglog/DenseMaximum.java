package dev.redoubt.server.storage.hyperloglog;

import static dev.redoubt.server.storage.hyperloglog.DenseRegisters.BITS;
import static dev.redoubt.server.storage.hyperloglog.DenseRegisters.BYTES;
import static dev.redoubt.server.storage.hyperloglog.DenseRegisters.MASK;

import dev.redoubt.bytes.Memory;
import java.util.BitSet;

/**
 * The highest of each register of several {@link DenseRegisters}, found without unpacking them. It
 * is kept in arrays, since the JIT vectorises only loops that write to those.
 *
 * <p>The registers within a word are compared all at once. In every three words two registers lie
 * across a boundary. These straddlers are kept apart, in an int that holds the two bytes around
 * each, and their bits in the words mean nothing.
 */
final class DenseMaximum {
  private static final int WORDS = BYTES / Long.BYTES;
  private static final int TRIPLE_BYTES = 3 * Long.BYTES;
  static final int TRIPLES = BYTES / TRIPLE_BYTES;
  private static final int FIRST_OFFSET = Long.BYTES - 1;
  private static final int SECOND_OFFSET = 2 * Long.BYTES - 1;
  private static final int FIRST_SHIFT = 4;
  private static final int FIRST_MASK = MASK << FIRST_SHIFT;
  private static final int SECOND_MASK = MASK << BITS << Short.SIZE;
  private static final int BOTH_MASKS = FIRST_MASK | SECOND_MASK;

  /** The top bit of each register. */
  private static final long[] TOPS = tops();

  private final long[] words = new long[WORDS];
  private final int[] straddlers = new int[TRIPLES];
  private final int[] newStraddlers = new int[TRIPLES];

  void set(long registers) {
    Memory.copy(registers, words, BYTES);
    readStraddlers(registers, straddlers);
  }

  void raise(long registers) {
    raiseWords(words, registers);
    readStraddlers(registers, newStraddlers);
    raiseStraddlers(straddlers, newStraddlers);
  }

  void writeTo(long registers) {
    Memory.copy(words, registers, BYTES);
    for (int i = 0; i < TRIPLES; i++) {
      long triple = registers + (long) i * TRIPLE_BYTES;
      int both = (aroundStraddlers(triple) & ~BOTH_MASKS) | (straddlers[i] & BOTH_MASKS);
      Memory.putShort(triple + FIRST_OFFSET, both);
      Memory.putShort(triple + SECOND_OFFSET, both >>> Short.SIZE);
    }
  }

  /** Adds up the {@link PairTerms} of the 32 registers in three words. */
  long sumOfTerms(int triple) {
    int both = straddlers[triple];
    return PairTerms.ofFive(words[3 * triple])
        + PairTerms.ofFive(words[3 * triple + 1] >>> 2)
        + PairTerms.ofFive(words[3 * triple + 2] >>> 4)
        + PairTerms.of((both & FIRST_MASK) >>> FIRST_SHIFT | (both & SECOND_MASK) >>> Short.SIZE);
  }

  /**
   * A register is the higher of two if it has the highest bit in which they differ, and so more
   * than half of their differing bits' value. Its top bit is lent to that subtraction.
   */
  private static void raiseWords(long[] words, long registers) {
    for (int i = 0; i < WORDS; i++) {
      long old = words[i];
      long differing = old ^ Memory.getLong(registers + (long) i * Long.BYTES);
      long notHigher = ((differing >>> 1 | TOPS[i]) - (differing & old)) & TOPS[i];
      words[i] = old ^ (differing & (notHigher | (notHigher - (notHigher >>> (BITS - 1)))));
    }
  }

  private static void raiseStraddlers(int[] old, int[] other) {
    for (int i = 0; i < TRIPLES; i++) {
      old[i] =
          Math.max(old[i] & FIRST_MASK, other[i] & FIRST_MASK)
              | Math.max(old[i] & SECOND_MASK, other[i] & SECOND_MASK);
    }
  }

  private static void readStraddlers(long registers, int[] straddlers) {
    for (int i = 0; i < TRIPLES; i++) {
      straddlers[i] = aroundStraddlers(registers + (long) i * TRIPLE_BYTES);
    }
  }

  private static int aroundStraddlers(long triple) {
    return Memory.getShort(triple + FIRST_OFFSET)
        | Memory.getShort(triple + SECOND_OFFSET) << Short.SIZE;
  }

  private static long[] tops() {
    BitSet tops = new BitSet();
    for (int index = 1; index <= DenseRegisters.COUNT; index++) {
      tops.set(index * BITS - 1);
    }
    return tops.toLongArray();
  }
}
