package dev.redoubt.protocol.config;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/**
 * Splits a config line or an inline command into words.
 *
 * <p>Inside double quotes a backslash starts an escape: {@code \n \r \t \b \a}, {@code \xHH}, or
 * any other character standing for itself. Inside single quotes the only escape is {@code \'}. A
 * quote may open in the middle of a word, but must close at its end.
 */
public final class Words {
  private static final int BELL = 7;
  private static final int VERTICAL_TAB = 11;

  private final byte[] line;
  private int position;

  private Words(byte[] line) {
    this.line = line;
  }

  /**
   * Returns the words of {@code line}, with quotes and escapes resolved.
   *
   * @throws IllegalArgumentException if the quotes are unbalanced
   */
  public static List<byte[]> split(byte[] line) {
    var scanner = new Words(line);
    var words = new ArrayList<byte[]>();
    while (scanner.skipSpace()) {
      words.add(scanner.readWord());
    }
    return words;
  }

  /** Spells a word so that {@link #split} gives it back. */
  static String quote(String word) {
    if (!word.isEmpty() && word.chars().allMatch(c -> c > ' ' && c != '"' && c != '\'')) {
      return word;
    }
    var quoted = new StringBuilder("\"");
    for (int i = 0; i < word.length(); i++) {
      char c = word.charAt(i);
      if (c < ' ') {
        quoted.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
      } else {
        quoted.append(c == '"' || c == '\\' ? "\\" : "").append(c);
      }
    }
    return quoted.append('"').toString();
  }

  private boolean skipSpace() {
    while (position < line.length && isSpace(line[position])) {
      position++;
    }
    return position < line.length;
  }

  private byte[] readWord() {
    int start = position;
    int end = start;
    while (end < line.length && isBare(line[end])) {
      end++;
    }
    position = end;
    return end < line.length && isQuote(line[end])
        ? readQuoted(start)
        : Arrays.copyOfRange(line, start, end);
  }

  /** Reads from an opening quote to the end of the word that began at {@code start}. */
  private byte[] readQuoted(int start) {
    var word = new ByteArrayOutputStream();
    word.write(line, start, position - start);
    byte quote = line[position++];
    while (copyUpToMark(quote, word)) {
      byte mark = line[position++];
      if (mark == quote) {
        if (position == line.length || isSpace(line[position])) {
          return word.toByteArray();
        }
        break;
      }
      boolean escape = position < line.length && (quote == '"' || line[position] == quote);
      word.write(escape ? readEscape() : mark);
    }
    throw new IllegalArgumentException("unbalanced quotes");
  }

  /** Stops at the next quote or backslash, and says whether there is one. */
  private boolean copyUpToMark(byte quote, ByteArrayOutputStream word) {
    int end = position;
    while (end < line.length && line[end] != quote && line[end] != '\\') {
      end++;
    }
    word.write(line, position, end - position);
    position = end;
    return end < line.length;
  }

  private int readEscape() {
    byte letter = line[position++];
    if (letter == 'x' && isHexDigit(position) && isHexDigit(position + 1)) {
      int high = HexFormat.fromHexDigit(line[position++]);
      return high << 4 | HexFormat.fromHexDigit(line[position++]);
    }
    return switch (letter) {
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'b' -> '\b';
      case 'a' -> BELL;
      default -> letter;
    };
  }

  private boolean isHexDigit(int index) {
    return index < line.length && HexFormat.isHexDigit(line[index]);
  }

  /** Spaces and quotes come early in ASCII, so one comparison settles most bytes. */
  private static boolean isBare(byte b) {
    return b > '\'' || !(isQuote(b) || endsBareWord(b));
  }

  private static boolean isQuote(byte b) {
    return b == '"' || b == '\'';
  }

  private static boolean endsBareWord(byte b) {
    return b == ' ' || b == '\t' || b == '\r' || b == '\n';
  }

  private static boolean isSpace(byte b) {
    return endsBareWord(b) || b == '\f' || b == VERTICAL_TAB;
  }
}
