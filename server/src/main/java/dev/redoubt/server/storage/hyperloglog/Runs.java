package dev.redoubt.server.storage.hyperloglog;

import dev.redoubt.bytes.Lanes;
import dev.redoubt.bytes.Memory;

/**
 * A cursor on sparse registers, which are runs of equal values. Lengths and values are stored less
 * one.
 *
 * <pre>
 * | 00 | length (6 bits) |                  up to 64 zeros
 * | 01 | length (14 bits, big-endian) |     up to 16384 zeros
 * | 1 | value (5 bits) | length (2 bits) |  up to 4 of a value from 1 to 32
 * </pre>
 *
 * <p>Any bytes may be given to it. It stays inside them, and shows no run past the last register.
 */
final class Runs {
  static final int MAX_VALUE = 32;
  static final int MAX_VALUE_LENGTH = 4;

  private static final int MAX_SHORT_ZEROS = 64;
  private static final int LONG_ZEROS = 0x40;
  private static final int VALUE = 0x80;
  private static final long EACH_BYTE = Lanes.filledWith(1);
  private static final long EACH_SHORT = 0x0001_0001_0001_0001L;
  private static final long EVEN_BYTES = 0xFF * EACH_SHORT;
  private static final int LAST_BYTE_SHIFT = Long.SIZE - Byte.SIZE;

  private long end;
  private long previous;
  private long address;
  private int bytes;
  private int first;
  private int length;
  private int value;

  /** Stands before the first run. */
  Runs open(long start, long end) {
    this.end = end;
    address = start;
    bytes = 0;
    first = 0;
    length = 0;
    return this;
  }

  /** Says no after the last run. */
  boolean next() {
    if (address + bytes == end && first + length == DenseRegisters.COUNT) {
      return false;
    }
    step();
    if (first + length > DenseRegisters.COUNT) {
      throw new CorruptRunsException();
    }
    return true;
  }

  /** Goes on to the run that holds a register. */
  void seek(int index) {
    skipWordsBefore(index);
    do {
      step();
    } while (first + length <= index);
  }

  /**
   * Passes over runs that end before a register, eight bytes at a time. No branch depends on the
   * kinds of run, which come in no order. A mark is the lowest bit of a byte.
   */
  private void skipWordsBefore(int index) {
    long at = address + bytes;
    int reached = first + length;
    long passedHeads = 0;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      long word = Memory.getLong(at);
      long openTail = passedHeads >>> LAST_BYTE_SHIFT;
      long heads = headsOfLongRuns(word, openTail);
      int covered = registersIn(word, heads, heads << Byte.SIZE | openTail);
      if (reached + covered > index) {
        break;
      }
      reached += covered;
      passedHeads = heads;
    }
    if (passedHeads >>> LAST_BYTE_SHIFT != 0) {
      // Half a run has been passed.
      reached -= (Memory.getByte(--at) - LONG_ZEROS) << Byte.SIZE;
      passedHeads <<= Byte.SIZE;
    }
    if (at > address + bytes) {
      bytes = 1 + ((int) (passedHeads >>> (LAST_BYTE_SHIFT - Byte.SIZE)) & 1);
      address = at - bytes;
      first = reached;
      length = 0;
    }
  }

  /**
   * Marks the head of each run of two bytes. A tail may look like a head, so of such bytes in a row
   * every other one counts. The subtraction's borrow tells where each row began.
   */
  private static long headsOfLongRuns(long word, long openTail) {
    long alike = (word >>> 6) & ~(word >>> 7) & (EACH_BYTE - openTail);
    long oddBytes = EACH_SHORT << Byte.SIZE;
    return (((alike << Byte.SIZE | oddBytes) - alike) ^ oddBytes) & alike;
  }

  private static int registersIn(long word, long heads, long tails) {
    long values = (word >>> 7) & EACH_BYTE & ~tails;
    long headBytes = word & (heads * 0xFF);
    long low = (word ^ headBytes) & ~(values * (0x100 - MAX_VALUE_LENGTH));
    long lowPairs = (low & EVEN_BYTES) + ((low >>> Byte.SIZE) & EVEN_BYTES);
    int lowSum = (int) ((lowPairs * EACH_SHORT) >>> (Long.SIZE - Short.SIZE));
    int highSum = (int) (((headBytes & ~(LONG_ZEROS * EACH_BYTE)) * EACH_BYTE) >>> LAST_BYTE_SHIFT);
    return (highSum << Byte.SIZE) + lowSum + Long.BYTES - Long.bitCount(heads);
  }

  private void step() {
    previous = address;
    address += bytes;
    first += length;
    if (address >= end) {
      throw new CorruptRunsException();
    }
    int code = Memory.getByte(address);
    bytes = size(code);
    if (address + bytes > end) {
      throw new CorruptRunsException();
    }
    value = value(code);
    length =
        bytes == 1
            ? shortLength(code)
            : ((code - LONG_ZEROS) << Byte.SIZE | Memory.getByte(address + 1)) + 1;
  }

  /** Where the run before this one lies, or this one if it is the first. */
  long previousAddress() {
    return previous;
  }

  long address() {
    return address;
  }

  int bytes() {
    return bytes;
  }

  /** The index of the run's first register. */
  int first() {
    return first;
  }

  int length() {
    return length;
  }

  int value() {
    return value;
  }

  /** The bytes of the run that begins with {@code code}. */
  static int size(int code) {
    return (code & (VALUE | LONG_ZEROS)) == LONG_ZEROS ? 2 : 1;
  }

  static int value(int code) {
    return code < VALUE ? 0 : (code - VALUE) / MAX_VALUE_LENGTH + 1;
  }

  /** Of a run of one byte. */
  static int shortLength(int code) {
    return (code < VALUE ? code : code % MAX_VALUE_LENGTH) + 1;
  }

  /** An empty run takes no bytes. */
  static int size(int value, int length) {
    return value == 0 && length > MAX_SHORT_ZEROS ? 2 : Math.min(length, 1);
  }

  /** Returns the address after the run. */
  static long write(long address, int value, int length) {
    int size = size(value, length);
    int stored = length - 1;
    if (size == 2) {
      Memory.putByte(address, LONG_ZEROS | stored >> Byte.SIZE);
      Memory.putByte(address + 1, stored);
    } else if (size == 1) {
      Memory.putByte(address, (value == 0 ? 0 : VALUE + (value - 1) * MAX_VALUE_LENGTH) + stored);
    }
    return address + size;
  }
}
