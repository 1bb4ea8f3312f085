package dev.redoubt.server.lua.value;

import dev.redoubt.bytes.Lanes;
import java.util.Arrays;

/** Builds a string, paying the meter as it grows. */
public final class Buffer {
  private static final int FIRST_CAPACITY_BYTES = 64;

  private final Meter meter;
  private byte[] bytes = new byte[FIRST_CAPACITY_BYTES];
  private int length;

  public Buffer(Meter meter) {
    this.meter = meter;
  }

  public int length() {
    return length;
  }

  public void clear() {
    length = 0;
  }

  /** Appends the low byte of {@code value}. */
  public Buffer put(int value) {
    makeRoom(1);
    bytes[length++] = (byte) value;
    return this;
  }

  public Buffer put(LuaString string) {
    return put(string, 0, string.length());
  }

  public Buffer put(LuaString string, int from, int to) {
    makeRoom(to - from);
    System.arraycopy(string.bytes(), from, bytes, length, to - from);
    length += to - from;
    return this;
  }

  public Buffer put(String text) {
    makeRoom(text.length());
    for (int i = 0; i < text.length(); i++) {
      bytes[length++] = (byte) text.charAt(i);
    }
    return this;
  }

  /** Appends nothing if {@code count} is negative. */
  public Buffer repeat(int value, int count) {
    if (count > 0) {
      makeRoom(count);
      Arrays.fill(bytes, length, length + count, (byte) value);
      length += count;
    }
    return this;
  }

  /** Appends the low {@code size} bytes of {@code value}, at most eight. */
  public Buffer putInteger(long value, int size, boolean bigEndian) {
    makeRoom(Long.BYTES);
    Lanes.write(
        bytes,
        length,
        bigEndian ? Long.reverseBytes(value << (Long.SIZE - Byte.SIZE * size)) : value);
    length += size;
    return this;
  }

  public LuaString build() {
    meter.spendBytes(length);
    return LuaString.copyOf(bytes, 0, length);
  }

  private void makeRoom(int count) {
    if (count > bytes.length - length) {
      grow((long) length + count);
    }
  }

  private void grow(long needed) {
    meter.spendBytes(needed);
    byte[] larger = Heap.bytes(Math.max(needed, 2L * length));
    System.arraycopy(bytes, 0, larger, 0, length);
    bytes = larger;
  }
}
