package dev.redoubt.bytes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EscapesTest {
  private static String escaped(byte[] bytes) {
    NativeBuffer word = new NativeBuffer();
    NativeBuffer out = new NativeBuffer();
    word.append(bytes);
    Escapes.append(word.view(new Slice()), bytes.length, out);
    String text = out.view(new Slice()).toLatin1();
    word.release();
    out.release();
    return text;
  }

  @Test
  void spellsEachKindOfByte() {
    assertThat(escaped(new byte[] {' ', '~', '"', '\\', '\n', '\r', '\t', 7, 8, 0, 31, 127, -1}))
        .isEqualTo(" ~\\\"\\\\\\n\\r\\t\\a\\b\\x00\\x1f\\x7f\\xff");
  }

  @Test
  void aByteIsSpeltAlikeWhereverItStands() {
    String plain = "a !#[]}~0123456789";
    for (int value = 0; value < 256; value++) {
      String alone = escaped(new byte[] {(byte) value});
      for (int at = 0; at < plain.length(); at++) {
        byte[] bytes = plain.getBytes(ISO_8859_1);
        bytes[at] = (byte) value;
        assertThat(escaped(bytes))
            .isEqualTo(plain.substring(0, at) + alone + plain.substring(at + 1));
      }
    }
  }
}
