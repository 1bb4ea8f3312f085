package dev.redoubt.bytes;

import java.util.HexFormat;
import java.util.stream.IntStream;

/** Spells any bytes in printable ASCII, to stand between double quotes: {@code a\"b\r\n\xff}. */
public final class Escapes {
  private static final String SPECIAL = "\\\"\n\r\t\007\b";
  private static final String LETTERS = "\\\"nrtab";
  private static final int MAX_SPELLING_BYTES = 4;
  private static final long EACH_BYTE = Lanes.filledWith(1);

  /** For each byte, the characters that spell it, the first of them lowest. */
  private static final int[] SPELLINGS = IntStream.range(0, 256).map(Escapes::spell).toArray();

  private Escapes() {}

  /** Appends the first {@code length} bytes of {@code word}. */
  public static void append(Slice word, int length, NativeBuffer out) {
    long start = out.reserve((long) MAX_SPELLING_BYTES * length);
    long to = start;
    for (int from = 0; from < length; from += Long.BYTES) {
      int count = Math.min(Long.BYTES, length - from);
      if (count == Long.BYTES && arePlain(Memory.getLong(word.address() + from))) {
        Memory.putLong(to, Memory.getLong(word.address() + from));
        to += Long.BYTES;
        continue;
      }
      for (int i = from; i < from + count; i++) {
        int spelling = SPELLINGS[word.byteAt(i)];
        Memory.putInt(to, spelling);
        to += MAX_SPELLING_BYTES - Integer.numberOfLeadingZeros(spelling) / Byte.SIZE;
      }
    }
    out.advance(to - start);
  }

  /** Each term sets the top bit of a byte of one kind. Only such a byte carries or borrows. */
  private static boolean arePlain(long bytes) {
    long aboveTilde = bytes | (bytes + EACH_BYTE);
    long belowSpace = bytes - ' ' * EACH_BYTE;
    long quotes = (bytes ^ ('"' * EACH_BYTE)) - EACH_BYTE;
    long backslashes = (bytes ^ ('\\' * EACH_BYTE)) - EACH_BYTE;
    return ((aboveTilde | belowSpace | quotes | backslashes) & Lanes.filledWith(0x80)) == 0;
  }

  private static int spell(int value) {
    int special = SPECIAL.indexOf(value);
    if (special >= 0) {
      return '\\' | LETTERS.charAt(special) << 8;
    }
    if (value >= ' ' && value <= '~') {
      return value;
    }
    HexFormat hex = HexFormat.of();
    return '\\' | 'x' << 8 | hex.toHighHexDigit(value) << 16 | hex.toLowHexDigit(value) << 24;
  }
}
