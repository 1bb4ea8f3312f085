package dev.redoubt.bytes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.security.SecureRandom;

/**
 * A movable view of native bytes that someone else owns: an argument in a read buffer, a value in
 * storage. Views are pointed somewhere else instead of being made anew, so a request allocates
 * nothing. Whoever hands one out says how long it stays valid; to keep the bytes, copy them.
 */
public final class Slice implements ByteSequence {
  private static final int MAX_QUOTED_BYTES = 64 * 1024;
  private static final long SECRET_A;
  private static final long SECRET_B;
  private static final long SECRET_C;

  static {
    SecureRandom random = new SecureRandom();
    SECRET_A = random.nextLong();
    SECRET_B = random.nextLong();
    SECRET_C = random.nextLong();
  }

  private long address;
  private int length;
  private long cachedHash;

  /** A guess that one look-up of these bytes leaves for the next, which must check it. */
  public int hint;

  /** A view of text that lives as long as the process. For constants. */
  public static Slice constant(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    long address = Arena.global().allocate(bytes.length).address();
    Memory.copy(bytes, 0, address, bytes.length);
    return new Slice().set(address, bytes.length);
  }

  public Slice set(long address, int length) {
    this.address = address;
    this.length = length;
    this.cachedHash = 0;
    return this;
  }

  public Slice set(Slice other) {
    address = other.address;
    length = other.length;
    cachedHash = other.cachedHash;
    return this;
  }

  public long address() {
    return address;
  }

  public int length() {
    return length;
  }

  @Override
  public int byteAt(int index) {
    return Memory.getByte(address + index);
  }

  /** The first place from {@code from} on that has this byte, or -1. */
  public int indexOf(int value, int from) {
    long sought = Lanes.filledWith(value);
    int i = from;
    for (; i <= length - Long.BYTES; i += Long.BYTES) {
      long misfits = Memory.getLong(address + i) ^ sought;
      if (Lanes.hasZero(misfits)) {
        return i + Lanes.firstZero(misfits);
      }
    }
    for (; i < length; i++) {
      if (byteAt(i) == value) {
        return i;
      }
    }
    return -1;
  }

  public void copyTo(long destination) {
    Memory.copy(address, destination, length);
  }

  public boolean contentEquals(Slice other) {
    return contentEquals(other.address, other.length);
  }

  public boolean contentEquals(long otherAddress, int otherLength) {
    return length == otherLength && Memory.equal(address, otherAddress, length);
  }

  /** Orders by unsigned bytes, a prefix first. */
  public int compareWith(Slice other) {
    int order = Memory.compare(address, other.address, Math.min(length, other.length));
    return order != 0 ? order : Integer.compare(length, other.length);
  }

  /** Whether this spells an upper-case ASCII {@code keyword}, in any letter case. */
  public boolean is(String keyword) {
    if (length != keyword.length()) {
      return false;
    }
    for (int i = 0; i < length; i++) {
      int letter = byteAt(i);
      if ((letter >= 'a' && letter <= 'z' ? letter - ('a' - 'A') : letter) != keyword.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Keyed by secrets of this process, so that clients cannot choose keys that collide. */
  public long hash() {
    if (cachedHash == 0) {
      cachedHash = hash(address, length);
    }
    return cachedHash;
  }

  private static long hash(long address, int length) {
    long state = SECRET_C + length;
    long head;
    long tail;
    if (length < Long.BYTES) {
      head = Memory.getUpTo7(address, length);
      tail = 0;
    } else {
      long last = address + length - Long.BYTES;
      long next = address;
      for (; next + Long.BYTES < last; next += 2 * Long.BYTES) {
        state = mix(Memory.getLong(next) ^ SECRET_A, Memory.getLong(next + Long.BYTES) ^ state);
      }
      head = Memory.getLong(Math.min(next, last));
      tail = Memory.getLong(last);
    }
    return mix(mix(head ^ SECRET_A, tail ^ state), SECRET_B ^ ((long) length << 32));
  }

  private static long mix(long a, long b) {
    return a * b ^ Math.multiplyHigh(a, b);
  }

  public byte[] toBytes() {
    byte[] bytes = new byte[length];
    Memory.copy(address, bytes, 0, length);
    return bytes;
  }

  /** One character a byte, so that any bytes survive a round trip through a {@code String}. */
  public String toLatin1() {
    return new String(toBytes(), ISO_8859_1);
  }

  /**
   * {@link #toLatin1} up to the first zero byte, which is all that Redis quotes of a word in an
   * error. It is cut short at 64 KB, since a word may be larger than the heap.
   */
  public String toCString() {
    Slice start = new Slice().set(address, Math.min(length, MAX_QUOTED_BYTES));
    int zero = start.indexOf(0, 0);
    return (zero < 0 ? start : start.set(address, zero)).toLatin1();
  }

  /** The bytes read as UTF-8. */
  @Override
  public String toString() {
    return new String(toBytes(), UTF_8);
  }
}
