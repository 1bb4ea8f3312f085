package dev.redoubt.fuzz;

import java.util.List;

/** Small values in the encodings that a node reads and never writes. A character is a byte. */
final class OtherEncodings {
  private static final char VALKEY_TIMED_HASH = 22;
  private static final long FAR_DEADLINE = 1L << 45;

  private OtherEncodings() {}

  /** Each begins with its type. */
  static List<String> values() {
    String listpack = string(listpack("\u0081a", "\7", "\u0081b", "\u00f1\1\2"));
    String ziplist = string(ziplist("\1a", "\u00f8", "\1b", "\u00c0\1\2"));
    String deadline = number(FAR_DEADLINE, 8);
    return List.of(
        "\0\u00c3\5\12\0a\u00e0\0\0",
        "\0\u00c2\1\2\3\4",
        "\3\2" + string("a") + string("1.5") + string("b") + "\u00fe",
        "\11" + string("\1" + string("a") + "\1\1b?\u00ff"),
        "\12" + ziplist,
        "\13" + string(number(2, 4) + number(2, 4) + number(1, 2) + number(9, 2)),
        "\14" + ziplist,
        "\15" + ziplist,
        "\16\2" + ziplist + ziplist,
        "\20" + listpack,
        "\21" + listpack,
        "\22\2\2" + listpack + "\1" + string("plain"),
        "\24" + listpack,
        VALKEY_TIMED_HASH + "\1" + string("a") + string("b") + deadline,
        "\31" + deadline + string(listpack("\u0081a", "\7", "\u00f4" + deadline)));
  }

  /** As it ends a payload. */
  static String version(String value) {
    return number(value.charAt(0) == VALKEY_TIMED_HASH ? 80 : 12, 2);
  }

  private static String listpack(String... elements) {
    StringBuilder body = new StringBuilder();
    for (String element : elements) {
      body.append(element).append((char) element.length());
    }
    return number(body.length() + 7L, 4) + number(elements.length, 2) + body + "\u00ff";
  }

  private static String ziplist(String... elements) {
    StringBuilder body = new StringBuilder();
    int previous = 0;
    for (String element : elements) {
      body.append((char) previous).append(element);
      previous = 1 + element.length();
    }
    long last = 10L + body.length() - previous;
    return number(body.length() + 11L, 4)
        + number(last, 4)
        + number(elements.length, 2)
        + body
        + "\u00ff";
  }

  private static String string(String text) {
    return (char) text.length() + text;
  }

  private static String number(long value, int bytes) {
    return bytes == 0 ? "" : (char) (value & 0xFF) + number(value >>> Byte.SIZE, bytes - 1);
  }
}
