package dev.redoubt.server.storage.hyperloglog;

import static dev.redoubt.server.storage.hyperloglog.DenseRegisters.BITS;
import static dev.redoubt.server.storage.hyperloglog.DenseRegisters.BYTES;
import static dev.redoubt.server.storage.hyperloglog.DenseRegisters.MASK;

import dev.redoubt.bytes.Memory;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * The highest of each register of several {@link DenseRegisters}, found without unpacking them. It
 * is kept in arrays, since the JIT vectorises only loops that write to those.
 *
 * <p>One subtraction compares all the registers of a word, but for the one that holds its top bit,
 * and perhaps goes on in the next word. Those are compared apart, as seams: seam {@code i} is the
 * last byte of word {@code i - 1} and the first of word {@code i}. Four seams share a long, one
 * from each quarter of the registers. The byte after the last register is loaded, but not used.
 */
final class DenseMaximum {
  private static final int WORDS = BYTES / Long.BYTES;

  /** The registers lie alike in every three words, and so in every quarter. */
  static final int TRIPLES = WORDS / 3;

  private static final int QUARTER_WORDS = WORDS / 4;
  private static final int QUARTER_BYTES = BYTES / 4;
  private static final long SEAM = 0xFFFF;
  private static final long EACH_SEAM = 0x0001_0001_0001_0001L;
  private static final long FIRST_BYTES = 0xFF * EACH_SEAM;

  /** The bit just above each register that is compared in a word. */
  private static final long[] ABOVE_IN_WORDS = table(WORDS, DenseMaximum::aboveRegisters);

  private static final long[] ABOVE_IN_SEAMS =
      table(QUARTER_WORDS + 1, i -> EACH_SEAM << (Byte.SIZE + overhang(i)));

  /** The bits of a word whose registers are compared in seams. */
  private static final long[] SEAM_BITS = table(QUARTER_WORDS, i -> ~spreadDown(aboveRegisters(i)));

  private final long[] words = new long[WORDS];
  private final long[] seams = new long[QUARTER_WORDS + 1];

  void set(long registers) {
    Memory.copy(registers, words, BYTES);
    setSeams(seams, registers);
  }

  void raise(long registers) {
    raiseWords(words, registers);
    raiseSeams(seams, registers);
  }

  /** Comes before the registers are read. */
  DenseMaximum settle() {
    mend(words, seams);
    return this;
  }

  void writeTo(long registers) {
    Memory.copy(words, registers, BYTES);
  }

  /** Adds up the {@link PairTerms} of the 32 registers in three words. */
  long sumOfTerms(int triple) {
    long first = words[3 * triple];
    long second = words[3 * triple + 1];
    long third = words[3 * triple + 2];
    long straddlers = ((first >>> 60 | second << 4) & MASK) | (second >>> 62 | third << 2) << BITS;
    return PairTerms.ofFive(first)
        + PairTerms.ofFive(second >>> 2)
        + PairTerms.ofFive(third >>> 4)
        + PairTerms.of(straddlers);
  }

  private static void raiseWords(long[] words, long registers) {
    for (int i = 0; i < WORDS; i++) {
      long other = Memory.getLong(registers + (long) i * Long.BYTES);
      words[i] = higher(words[i], other, ABOVE_IN_WORDS[i]);
    }
  }

  private static void setSeams(long[] seams, long registers) {
    for (int i = 1; i <= QUARTER_WORDS; i++) {
      seams[i] = seamsAt(registers + (long) i * Long.BYTES - 1);
    }
  }

  private static void raiseSeams(long[] seams, long registers) {
    for (int i = 1; i <= QUARTER_WORDS; i++) {
      long other = seamsAt(registers + (long) i * Long.BYTES - 1);
      seams[i] = higher(seams[i], other, ABOVE_IN_SEAMS[i]);
    }
  }

  /** Each load starts so far before its seam that the seam lands in its place. */
  private static long seamsAt(long first) {
    long apart = QUARTER_BYTES - Short.BYTES;
    return (Memory.getLong(first) & SEAM)
        | (Memory.getLong(first + apart) & SEAM << Short.SIZE)
        | (Memory.getLong(first + 2 * apart) & SEAM << (2 * Short.SIZE))
        | (Memory.getLongAndExcess(first + 3 * apart) & SEAM << (3 * Short.SIZE));
  }

  /**
   * Takes from {@code other} each register that has to borrow when that is subtracted. A borrow
   * from below matters only between equal registers, where either will do.
   */
  private static long higher(long old, long other, long above) {
    long differing = old ^ other;
    long borrows = ((old - other) ^ differing) & above;
    return old ^ (differing & spreadDown(borrows));
  }

  /** The bits of the registers that lie just below these. */
  private static long spreadDown(long above) {
    return above - (above >>> BITS);
  }

  private static void mend(long[] words, long[] seams) {
    for (int i = 0; i < QUARTER_WORDS; i++) {
      long ends = (seams[i + 1] & FIRST_BYTES) | (seams[i] & ~FIRST_BYTES);
      long bits = SEAM_BITS[i];
      mendWord(words, i, 0, ends, bits);
      mendWord(words, i, 1, ends, bits);
      mendWord(words, i, 2, ends, bits);
      mendWord(words, i, 3, ends, bits);
    }
  }

  /** {@code ends} has the last byte and the first of word {@code i} of each quarter. */
  private static void mendWord(long[] words, int i, int quarter, long ends, long bits) {
    int index = quarter * QUARTER_WORDS + i;
    long placed = Long.rotateRight(ends, quarter * Short.SIZE + Byte.SIZE);
    words[index] ^= (words[index] ^ placed) & bits;
  }

  /** How many of a word's lowest bits end a register of the word before. */
  private static int overhang(int word) {
    return Math.floorMod(-word * Long.SIZE, BITS);
  }

  private static long aboveRegisters(int word) {
    long above = 0;
    for (int bit = overhang(word) + BITS; bit < Long.SIZE; bit += BITS) {
      above |= 1L << bit;
    }
    return above;
  }

  private static long[] table(int size, IntToLongFunction entries) {
    return IntStream.range(0, size).mapToLong(entries).toArray();
  }
}
