package dev.redoubt.server.persistence;

/**
 * The numbers of the listpack format, in which Redis 7 and later pack small collections.
 *
 * <pre>
 * listpack | bytes in all (4) | elements (2) | element... | 0xFF |
 * element  | head | text, if any | trailer: the bytes of head and text, seven bits a byte |
 * head     | 0 and a number (7 bits) | 10 and a length (6) | 110 and a number (13) |
 *          | 1110 and a length (12)  | 0xF0, a length (32) | 0xF1 to 0xF4, a number (16, 24, 32, 64) |
 * </pre>
 */
final class Listpack {
  static final int HEADER_BYTES = Integer.BYTES + Short.BYTES;
  static final int TEXT_6_BITS = 0x80;
  static final int NUMBER_13_BITS = 0xC0;
  static final int TEXT_12_BITS = 0xE0;
  static final int TEXT_32_BITS = 0xF0;
  static final int NUMBER_16_BITS = 0xF1;
  static final int NUMBER_24_BITS = 0xF2;
  static final int NUMBER_32_BITS = 0xF3;
  static final int NUMBER_64_BITS = 0xF4;
  static final int END = 0xFF;

  private Listpack() {}

  static int trailerBytes(long elementBytes) {
    return Math.ceilDiv(Long.SIZE - Long.numberOfLeadingZeros(elementBytes), 7);
  }

  /**
   * {@code index} counts back from the last byte. All but the first byte have their top bit set.
   */
  static int trailerByte(long elementBytes, int index, int trailerBytes) {
    return ((int) (elementBytes >> (7 * index)) & 0x7F) | (index == trailerBytes - 1 ? 0 : 0x80);
  }
}
