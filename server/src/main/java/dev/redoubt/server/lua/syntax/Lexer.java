package dev.redoubt.server.lua.syntax;

import dev.redoubt.server.lua.value.Buffer;
import dev.redoubt.server.lua.value.Characters;
import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.Meter;
import dev.redoubt.server.lua.value.Numerals;

/** Cuts source text into tokens, standing on one at a time. */
final class Lexer {
  private static final int END = -1;
  private static final int UNITS_PER_TOKEN = 8;
  private static final String ESCAPE_LETTERS = "abfnrtv";
  private static final String ESCAPED = "\007\b\f\n\r\t\013";
  private static final int MAX_ESCAPE_DIGITS = 3;

  private final LuaString source;
  private final ChunkName chunk;
  private final Meter meter;
  private final Buffer literal;
  private int at;
  private int line = 1;
  private int previousLine = 1;
  private Token token = Token.END_OF_TEXT;

  /** A name, a numeral, or a string with its delimiters. */
  private String text = "";

  private Object value = LuaString.EMPTY;

  Lexer(LuaString source, ChunkName chunk, Meter meter) {
    this.source = source;
    this.chunk = chunk;
    this.meter = meter;
    this.literal = new Buffer(meter);
    advance();
  }

  Token token() {
    return token;
  }

  /** The value of the current number or string. */
  Object value() {
    return value;
  }

  int line() {
    return line;
  }

  /** The line of the token before the current one. */
  int previousLine() {
    return previousLine;
  }

  void advance() {
    meter.spend(UNITS_PER_TOKEN);
    previousLine = line;
    skipBlanks();
    token = scan();
  }

  boolean accept(Token wanted) {
    boolean found = token == wanted;
    if (found) {
      advance();
    }
    return found;
  }

  void expect(Token wanted) {
    if (!accept(wanted)) {
      throw error("'" + wanted.spelling + "' expected");
    }
  }

  void expectClosing(Token closer, Token opener, int openerLine) {
    if (token != closer && line != openerLine) {
      throw error(
          "'%s' expected (to close '%s' at line %s)"
              .formatted(closer.spelling, opener.spelling, openerLine));
    }
    expect(closer);
  }

  String expectName() {
    String name = text;
    expect(Token.NAME);
    return name;
  }

  /** Whether the token after the current one is {@code =}. */
  boolean isBeforeAssign() {
    int savedAt = at;
    int savedLine = line;
    skipBlanks();
    boolean found = peek(0) == '=' && peek(1) != '=';
    at = savedAt;
    line = savedLine;
    return found;
  }

  LuaError error(String message) {
    return errorNear(
        message,
        switch (token) {
          case NAME, NUMBER, STRING, STRAY -> text;
          default -> token.spelling;
        });
  }

  /** An error that no token is to blame for. */
  LuaError limitError(String message) {
    return chunk.syntaxError(line, message);
  }

  private LuaError errorNear(String message, String word) {
    return limitError(message + " near '" + LuaString.of(word).beforeZero() + "'");
  }

  private int peek(int ahead) {
    return source.peek(at + ahead);
  }

  private void skipBlanks() {
    while (true) {
      if (isAtLineBreak()) {
        skipLineBreak();
      } else if (Characters.isSpace(peek(0))) {
        at++;
      } else if (peek(0) == '-' && peek(1) == '-') {
        at += 2;
        skipComment();
      } else {
        return;
      }
    }
  }

  private void skipComment() {
    if (isAtLongBracket('[')) {
      readLongText("comment");
      return;
    }
    while (peek(0) != END && !isAtLineBreak()) {
      at++;
    }
  }

  private boolean isAtLineBreak() {
    return peek(0) == '\n' || peek(0) == '\r';
  }

  private void skipLineBreak() {
    int first = source.byteAt(at++);
    if (isAtLineBreak() && peek(0) != first) {
      at++;
    }
    line++;
  }

  private Token scan() {
    int c = peek(0);
    if (c == END) {
      return Token.END_OF_TEXT;
    }
    if (Characters.isDigit(c) || (c == '.' && Characters.isDigit(peek(1)))) {
      return scanNumber();
    }
    if (isNamePart(c)) {
      readWordFrom(at);
      return Token.KEYWORDS.getOrDefault(text, Token.NAME);
    }
    if (c == '"' || c == '\'') {
      return scanQuoted((char) c);
    }
    if (c == '[' && (peek(1) == '[' || peek(1) == '=')) {
      return scanLongString();
    }
    return scanSymbol();
  }

  private static boolean isNamePart(int c) {
    return Characters.isLetterOrDigit(c) || c == '_';
  }

  private void readWordFrom(int start) {
    while (isNamePart(peek(0))) {
      at++;
    }
    text = source.substring(start, at).toString();
  }

  private Token scanSymbol() {
    for (Token symbol : Token.symbolsBeginningWith(peek(0))) {
      if (Numerals.hasWord(source, at, symbol.spelling)) {
        at += symbol.spelling.length();
        return symbol;
      }
    }
    int stray = source.byteAt(at++);
    text = Characters.isControl(stray) ? "char(" + stray + ")" : Character.toString(stray);
    return Token.STRAY;
  }

  private Token scanNumber() {
    int start = at;
    while (Characters.isDigit(peek(0)) || peek(0) == '.') {
      at++;
    }
    if (Characters.toLower(peek(0)) == 'e' && (peek(1) == '-' || peek(1) == '+')) {
      at += 2;
    }
    readWordFrom(start);
    Double number = Numerals.parse(source.substring(start, at));
    if (number == null) {
      throw errorNear("malformed number", text);
    }
    value = number;
    return Token.NUMBER;
  }

  private Token scanQuoted(char quote) {
    literal.clear();
    at++;
    while (peek(0) != quote) {
      if (peek(0) == END) {
        throw errorNear("unfinished string", Token.END_OF_TEXT.spelling);
      }
      if (isAtLineBreak()) {
        throw errorNear("unfinished string", quote + literal.build().toString());
      }
      int c = source.byteAt(at++);
      if (c != '\\') {
        literal.put(c);
      } else if (peek(0) != END) {
        literal.put(readEscape(quote));
      }
    }
    at++;
    return string(String.valueOf(quote), String.valueOf(quote));
  }

  private int readEscape(char quote) {
    if (isAtLineBreak()) {
      skipLineBreak();
      return '\n';
    }
    if (!Characters.isDigit(peek(0))) {
      int c = source.byteAt(at++);
      int known = ESCAPE_LETTERS.indexOf(c);
      return known < 0 ? c : ESCAPED.charAt(known);
    }
    int code = 0;
    for (int i = 0; i < MAX_ESCAPE_DIGITS && Characters.isDigit(peek(0)); i++) {
      code = 10 * code + (source.byteAt(at++) - '0');
    }
    if (code > 0xFF) {
      throw errorNear("escape sequence too large", quote + literal.build().toString());
    }
    return code;
  }

  private Token scanLongString() {
    String level = "=".repeat(bracketLevel());
    if (!isAtLongBracket('[')) {
      throw errorNear("invalid long string delimiter", "[" + level);
    }
    readLongText("string");
    return string("[" + level + "[", "]" + level + "]");
  }

  private Token string(String opener, String closer) {
    value = literal.build();
    text = opener + value + closer;
    return Token.STRING;
  }

  private int bracketLevel() {
    int level = 0;
    while (peek(1 + level) == '=') {
      level++;
    }
    return level;
  }

  private boolean isAtLongBracket(char bracket) {
    return peek(0) == bracket && peek(1 + bracketLevel()) == bracket;
  }

  private void readLongText(String kind) {
    int level = bracketLevel();
    at += level + 2;
    literal.clear();
    if (isAtLineBreak()) {
      skipLineBreak();
    }
    while (!isAtLongBracket(']') || bracketLevel() != level) {
      if (peek(0) == END) {
        throw errorNear("unfinished long " + kind, Token.END_OF_TEXT.spelling);
      }
      if (isAtLineBreak()) {
        skipLineBreak();
        literal.put('\n');
      } else {
        literal.put(source.byteAt(at++));
      }
    }
    at += level + 2;
  }
}
