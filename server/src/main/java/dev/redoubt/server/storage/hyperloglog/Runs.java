package dev.redoubt.server.storage.hyperloglog;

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
  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
  private static final long EACH_SHORT = 0x0001_0001_0001_0001L;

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
    do {
      skipShortRuns(index);
      step();
    } while (first + length <= index);
  }

  /** Passes over runs of one byte that end before a register, up to eight at a time. */
  private void skipShortRuns(int index) {
    long at = address + bytes;
    int reached = first + length;
    for (int count = Long.BYTES; count == Long.BYTES && at + Long.BYTES <= end; at += count) {
      long codes = Memory.getLong(at);
      long longZeros = codes & ~(codes >>> 1) & (LONG_ZEROS * EACH_BYTE);
      count = Long.numberOfTrailingZeros(longZeros) / Byte.SIZE;
      long wanted = count == Long.BYTES ? -1 : (1L << (count * Byte.SIZE)) - 1;
      int covered = count + sumOfStoredLengths(codes & wanted);
      if (count == 0 || reached + covered > index) {
        break;
      }
      reached += covered;
    }
    if (at > address + bytes) {
      address = at - 1;
      bytes = 1;
      first = reached;
      length = 0;
    }
  }

  private static int sumOfStoredLengths(long codes) {
    long lengths = codes & ~(((codes >>> 7) & EACH_BYTE) * (0x100 - MAX_VALUE_LENGTH));
    long pairs = (lengths + (lengths >>> Byte.SIZE)) & (0xFF * EACH_SHORT);
    return (int) ((pairs * EACH_SHORT) >>> (Long.SIZE - Short.SIZE));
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
