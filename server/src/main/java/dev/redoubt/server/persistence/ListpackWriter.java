package dev.redoubt.server.persistence;

import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;

/** Builds one {@link Listpack}. */
final class ListpackWriter {
  private final NativeBuffer bytes = new NativeBuffer();
  private long elements;

  ListpackWriter() {
    put(0, Listpack.HEADER_BYTES);
  }

  long bytes() {
    return bytes.size();
  }

  void add(long number) {
    long start = bytes.size();
    if (number >= 0 && number < Listpack.TEXT_6_BITS) {
      put(number, 1);
    } else if (fits(number, 13)) {
      put(Listpack.NUMBER_13_BITS | ((number >> Byte.SIZE) & 0x1F), 1);
      put(number, 1);
    } else {
      int width = fits(number, 16) ? 2 : fits(number, 24) ? 3 : fits(number, 32) ? 4 : Long.BYTES;
      put(Math.min(Listpack.NUMBER_16_BITS + width - 2, Listpack.NUMBER_64_BITS), 1);
      put(number, width);
    }
    endElement(start);
  }

  /** Text that spells a number is packed as one, which is the only way that Redis looks for it. */
  void add(Slice text) {
    long number = Integers.parse(text);
    if (Integers.isValid(text, number)) {
      add(number);
      return;
    }
    long start = bytes.size();
    int length = text.length();
    if (length < 1 << 6) {
      put(Listpack.TEXT_6_BITS | length, 1);
    } else if (length < 1 << 12) {
      put(Listpack.TEXT_12_BITS | (length >> Byte.SIZE), 1);
      put(length, 1);
    } else {
      put(Listpack.TEXT_32_BITS, 1);
      put(length, Integer.BYTES);
    }
    bytes.append(text);
    endElement(start);
  }

  /** Writes the listpack as a string, and frees it. */
  void finish(RdbOutput output) {
    try {
      put(Listpack.END, 1);
      Memory.putInt(bytes.address(), Math.toIntExact(bytes.size()));
      Memory.putShort(
          bytes.address() + Integer.BYTES, (int) Math.min(elements, PackedReader.UNCOUNTED));
      output.writeString(bytes.view(new Slice()));
    } finally {
      bytes.release();
    }
  }

  private static boolean fits(long number, int bits) {
    return PackedReader.extendSign(number, bits) == number;
  }

  private void endElement(long start) {
    long elementBytes = bytes.size() - start;
    int trailerBytes = Listpack.trailerBytes(elementBytes);
    for (int i = trailerBytes - 1; i >= 0; i--) {
      put(Listpack.trailerByte(elementBytes, i, trailerBytes), 1);
    }
    elements++;
  }

  private void put(long littleEndian, int width) {
    Memory.putLong(bytes.reserve(Long.BYTES), littleEndian);
    bytes.advance(width);
  }
}
