package dev.redoubt.server.storage.bitmap;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Counts the bits that are set.
 *
 * <p>Where a vector instruction counts bits, the JIT makes the best of a plain loop. Elsewhere a
 * long string is first added up, block upon block, in loops that the JIT vectorises. Each bit
 * position of a block has a counter of three bits, which lie in the planes of ones, twos and fours.
 * Only what overflows the counters has to be counted word by word, and that is one block for every
 * eight.
 */
public final class BitCounter {
  private static final int LINE_BYTES = 8 * Long.BYTES;

  /**
   * Not a power of two, so that planes and blocks do not compete for the same sets of the cache.
   */
  private static final int BLOCK_WORDS = 424;

  private static final int BLOCK_BYTES = BLOCK_WORDS * Long.BYTES;
  private static final int ROUND_BYTES = 8 * BLOCK_BYTES;

  /** Fewer would not pay for clearing and counting the planes. */
  private static final int MIN_ROUNDS = 4;

  private static final int ONES = 0;
  private static final int TWOS = ONES + BLOCK_WORDS;
  private static final int FOURS = TWOS + BLOCK_WORDS;
  private static final int CARRIES = FOURS + BLOCK_WORDS;

  private final long[] planes = new long[CARRIES + BLOCK_WORDS];
  private final boolean countsVectors;

  BitCounter(boolean countsVectors) {
    this.countsVectors = countsVectors;
  }

  public static BitCounter forThisProcessor() {
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
      return new BitCounter(
          lines.takeWhile(line -> !line.isEmpty()).anyMatch(line -> line.contains("vpopcntdq")));
    } catch (IOException notLinux) {
      return new BitCounter(false);
    }
  }

  /** In a range as {@link Bits} has them. */
  public long count(Slice bytes, long first, long last) {
    long from = bytes.address() + (first >> 3);
    long to = bytes.address() + (last >> 3);
    int length = (int) (to - from) + 1;
    return (countsVectors ? countPlainly(from, length) : countWithAdders(from, length))
        - Integer.bitCount(Memory.getByte(from) & ~Bits.between((int) first & 7, 7))
        - Integer.bitCount(Memory.getByte(to) & ~Bits.between(0, (int) last & 7));
  }

  private static long countPlainly(long address, int length) {
    long count = 0;
    int words = length / Long.BYTES;
    for (int i = 0; i < words; i++) {
      count += countWord(address + (long) i * Long.BYTES);
    }
    int offset = words * Long.BYTES;
    return count + Long.bitCount(Memory.getUpTo7(address + offset, length - offset));
  }

  private long countWithAdders(long address, int length) {
    int added = length < MIN_ROUNDS * ROUND_BYTES ? 0 : length - length % ROUND_BYTES;
    return (added > 0 ? countByAdding(address, added) : 0)
        + countByWords(address + added, length - added);
  }

  /** It reads the four quarters side by side, which the processor fetches faster than one. */
  private long countByAdding(long address, int length) {
    Arrays.fill(planes, 0);
    int quarter = length / 4;
    long eights = 0;
    for (long at = address; at < address + quarter; at += 2 * BLOCK_BYTES) {
      addCarryingFours(planes, at, quarter);
      addCarryingEights(planes, at + BLOCK_BYTES, quarter);
      eights += countPlane(CARRIES);
    }
    return 8 * eights + 4L * countPlane(FOURS) + 2L * countPlane(TWOS) + countPlane(ONES);
  }

  // One loop for all eight blocks would be too large for the JIT to vectorise.

  private static void addCarryingFours(long[] planes, long block, long apart) {
    for (int i = 0; i < BLOCK_WORDS; i++) {
      planes[CARRIES + i] = addFourWords(planes, i, block, apart);
    }
  }

  private static void addCarryingEights(long[] planes, long block, long apart) {
    for (int i = 0; i < BLOCK_WORDS; i++) {
      long fours = addFourWords(planes, i, block, apart);
      planes[CARRIES + i] = add(planes, FOURS + i, planes[CARRIES + i], fours);
    }
  }

  /** Adds word {@code i} of four blocks, and returns the fours that are carried. */
  private static long addFourWords(long[] planes, int i, long block, long apart) {
    long offset = (long) i * Long.BYTES;
    long a = Memory.getLong(block + offset);
    long b = Memory.getLong(block + apart + offset);
    long c = Memory.getLong(block + 2 * apart + offset);
    long d = Memory.getLong(block + 3 * apart + offset);
    long ones = planes[ONES + i];
    long between = ones ^ (a ^ b);
    planes[ONES + i] = between ^ (c ^ d);
    return add(planes, TWOS + i, carry(ones, a, b), carry(between, c, d));
  }

  /** Adds two words to one of a plane, bit by bit, and returns what is carried. */
  private static long add(long[] planes, int index, long a, long b) {
    long old = planes[index];
    planes[index] = old ^ (a ^ b);
    return carry(old, a, b);
  }

  private static long carry(long old, long a, long b) {
    return (a & b) | (old & (a ^ b));
  }

  // These loops are written out so that the additions do not wait on each other, and so that the
  // JIT does not put its slower vector loop in their place.

  private int countPlane(int plane) {
    int firstHalves = 0;
    int secondHalves = 0;
    for (int i = plane; i < plane + BLOCK_WORDS; i += 4) {
      firstHalves += Long.bitCount(planes[i]) + Long.bitCount(planes[i + 1]);
      secondHalves += Long.bitCount(planes[i + 2]) + Long.bitCount(planes[i + 3]);
    }
    return firstHalves + secondHalves;
  }

  private static long countByWords(long address, int length) {
    int firstHalves = 0;
    int secondHalves = 0;
    int lines = length / LINE_BYTES;
    for (int i = 0; i < lines; i++) {
      long line = address + (long) i * LINE_BYTES;
      firstHalves += countFourWords(line);
      secondHalves += countFourWords(line + LINE_BYTES / 2);
    }
    int offset = lines * LINE_BYTES;
    return (long) firstHalves + secondHalves + countPlainly(address + offset, length - offset);
  }

  private static int countFourWords(long at) {
    int firstTwo = countWord(at) + countWord(at + Long.BYTES);
    int lastTwo = countWord(at + 2 * Long.BYTES) + countWord(at + 3 * Long.BYTES);
    return firstTwo + lastTwo;
  }

  private static int countWord(long at) {
    return Long.bitCount(Memory.getLong(at));
  }
}
