package dev.redoubt.protocol.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** Reads the small files that people write by hand, however their editor saved them. */
public final class TextFile {
  private static final int MAX_BYTES = 16 << 20;
  private static final String UTF_8_BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

  private TextFile() {}

  /** Each char of a line is one byte of the file, so comments may be in any encoding. */
  public static List<String> lines(Path file) throws IOException {
    String text = read(file);
    return text.substring(byteOrderMarkOf(text).length()).lines().toList();
  }

  static String byteOrderMarkOf(String text) {
    return text.startsWith(UTF_8_BYTE_ORDER_MARK) ? UTF_8_BYTE_ORDER_MARK : "";
  }

  static String read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      var text = new String(in.readNBytes(MAX_BYTES + 1), ISO_8859_1);
      if (text.length() > MAX_BYTES) {
        throw new IOException("a config file may hold at most 16 MB");
      }
      if (text.indexOf('\0') >= 0) {
        throw new IOException("it is binary or UTF-16, and must be saved as UTF-8");
      }
      return text;
    }
  }

  /** Says what went wrong with a file, for a message that names it. */
  public static String reason(IOException e) {
    return switch (e) {
      case NoSuchFileException _ -> "no such file";
      case AccessDeniedException _ -> "permission denied";
      default -> String.valueOf(e.getMessage());
    };
  }
}
