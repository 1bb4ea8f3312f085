package dev.redoubt.server.lua.codec;

import dev.redoubt.server.lua.value.LuaString;

/** Numbers of a given size in bytes, held in the low bits of a {@code long}. */
final class Binary {
  private Binary() {}

  static long read(LuaString data, int offset, int size, boolean bigEndian) {
    long bits = 0;
    for (int i = 0; i < size; i++) {
      bits = bits << Byte.SIZE | data.byteAt(offset + (bigEndian ? i : size - 1 - i));
    }
    return bits;
  }

  static long signed(long bits, int size) {
    int unused = Byte.SIZE * Math.max(Long.BYTES - size, 0);
    return bits << unused >> unused;
  }

  static long bitsOf(double real, int size) {
    return size == Float.BYTES
        ? Float.floatToRawIntBits((float) real)
        : Double.doubleToRawLongBits(real);
  }

  static double realOf(long bits, int size) {
    return size == Float.BYTES ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
  }
}
