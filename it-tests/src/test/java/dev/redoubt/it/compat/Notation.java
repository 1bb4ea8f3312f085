package dev.redoubt.it.compat;

import static java.util.stream.Collectors.joining;

import dev.redoubt.protocol.resp.RespValue;
import java.util.HexFormat;

/**
 * Writes a reply on one line, with RESP's type markers: {@code +OK}, {@code :1}, {@code "bulk"},
 * {@code $nil}, {@code *["a" "b"]}, {@code %["field" ,1.5]}.
 */
final class Notation {
  private Notation() {}

  static String of(RespValue reply) {
    char type = reply.type();
    if (reply.isNil()) {
      return type + "nil";
    }
    return switch (type) {
      case '$' -> quote(reply.content());
      case '*', '~', '%', '>' ->
          reply.elements().stream().map(Notation::of).collect(joining(" ", type + "[", "]"));
      default -> type + escape(reply.content());
    };
  }

  static String quote(String bytes) {
    return '"' + escape(bytes).replace("\"", "\\\"") + '"';
  }

  private static String escape(String bytes) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < bytes.length(); i++) {
      char c = bytes.charAt(i);
      if (c < ' ' || c > '~' || c == '\\') {
        text.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
      } else {
        text.append(c);
      }
    }
    return text.toString();
  }
}
