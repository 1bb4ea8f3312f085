package dev.redoubt.protocol.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import java.util.List;

/** Turns the bytes that a user wrote into the strings that settings hold. */
final class Text {
  private Text() {}

  /** Refuses bytes that a string would alter, since two passwords could then become one. */
  static String decode(byte[] bytes) {
    if (!Utf8.isWellFormed(bytes)) {
      throw new IllegalArgumentException("argument must be valid UTF-8");
    }
    return new String(bytes, UTF_8);
  }

  static List<String> words(byte[] line) {
    return Words.split(line).stream().map(Text::decode).toList();
  }

  static List<String> words(String line) {
    return words(line.getBytes(UTF_8));
  }
}
