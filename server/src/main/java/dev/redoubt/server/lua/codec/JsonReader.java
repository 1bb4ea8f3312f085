package dev.redoubt.server.lua.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redoubt.server.lua.value.Buffer;
import dev.redoubt.server.lua.value.Characters;
import dev.redoubt.server.lua.value.Heap;
import dev.redoubt.server.lua.value.Layouts;
import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Meter;
import dev.redoubt.server.lua.value.Numerals;
import dev.redoubt.server.lua.value.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads JSON. Unless told otherwise it also takes the numbers that C takes, such as 0x1F. */
final class JsonReader {
  /** Error messages show these names. */
  private enum Token {
    T_OBJ_BEGIN,
    T_OBJ_END,
    T_ARR_BEGIN,
    T_ARR_END,
    T_COLON,
    T_COMMA,
    T_STRING,
    T_NUMBER,
    T_BOOLEAN,
    T_NULL,
    T_END
  }

  private static final LuaTable ARRAY_MARK = LuaTable.of(JsonLibrary.IS_ARRAY, true).freeze();
  private static final int UNICODE_ESCAPE_BYTES = 6;
  private static final String KEY = "object key string";

  private final JsonLibrary settings;
  private final LuaString text;
  private final Meter meter;

  /** Of the members of the unfinished objects that still follow a layout. */
  private final List<Object> values = new ArrayList<>();

  private int at;
  private int tokenStart;
  private String expected = "";
  private Object scalar = JsonLibrary.NULL;

  // The latest string is this part of the text, or of a copy without its escapes.
  private LuaString source = LuaString.EMPTY;
  private int stringStart;
  private int stringEnd;

  JsonReader(JsonLibrary settings, LuaString text, Meter meter) {
    this.settings = settings;
    this.text = text;
    this.meter = meter;
  }

  Object document() {
    if (text.length() >= 2 && (text.byteAt(0) == 0 || text.byteAt(1) == 0)) {
      throw LuaError.inCaller("JSON parser does not support UTF-16 or UTF-32");
    }
    Object value = value(next("value"), 0);
    require(next("the end"), Token.T_END);
    return value;
  }

  private Object value(Token token, int depth) {
    return switch (token) {
      case T_OBJ_BEGIN -> object(depth + 1);
      case T_ARR_BEGIN -> array(depth + 1);
      case T_STRING -> latestString();
      case T_NUMBER, T_BOOLEAN, T_NULL -> scalar;
      default -> throw unexpected(token.name(), tokenStart);
    };
  }

  private LuaTable object(int depth) {
    checkDepth(depth);
    Layouts.Layout layout = settings.layouts.empty();
    Token token = next(KEY);
    if (token == Token.T_OBJ_END) {
      return new LuaTable();
    }
    require(token, Token.T_STRING);
    do {
      Layouts.Layout longer = layout.followedBy(source, stringStart, stringEnd);
      if (longer == null) {
        return restOfObject(layout.takeTable(values), depth);
      }
      layout = longer;
      values.add(memberValue(depth));
    } while (nextKey());
    return layout.takeTable(values);
  }

  private LuaTable restOfObject(LuaTable table, int depth) {
    do {
      table.put(latestString(), memberValue(depth));
    } while (nextKey());
    return table;
  }

  private Object memberValue(int depth) {
    require(next("colon"), Token.T_COLON);
    return value(next("value"), depth);
  }

  /** Says whether the object has another member. */
  private boolean nextKey() {
    if (endsWith(Token.T_OBJ_END, "comma or object end")) {
      return false;
    }
    require(next(KEY), Token.T_STRING);
    return true;
  }

  /** It doubles as a table does that is appended to. */
  private LuaTable array(int depth) {
    checkDepth(depth);
    @Nullable Object[] elements = Values.NONE;
    Token token = next("value");
    boolean more = token != Token.T_ARR_END;
    for (int count = 0; more; count++) {
      if (count == elements.length) {
        @Nullable Object[] larger = Heap.values(Math.max(1, 2L * count));
        System.arraycopy(elements, 0, larger, 0, count);
        elements = larger;
      }
      elements[count] = value(count == 0 ? token : next("value"), depth);
      more = !endsWith(Token.T_ARR_END, "comma or array end");
    }
    LuaTable table = new LuaTable(elements, 0);
    if (settings.markArrays.value == JsonLibrary.ON) {
      table.setMetatable(ARRAY_MARK);
    }
    return table;
  }

  private void checkDepth(int depth) {
    if (JsonLibrary.isTooDeep(depth, settings.decodeDepth)) {
      throw LuaError.inCaller(
          "Found too many nested data structures (" + depth + ") at character " + at);
    }
  }

  private boolean endsWith(Token closer, String expectation) {
    Token token = next(expectation);
    if (token != closer) {
      require(token, Token.T_COMMA);
    }
    return token == closer;
  }

  private void require(Token found, Token wanted) {
    if (found != wanted) {
      throw unexpected(found.name(), tokenStart);
    }
  }

  private LuaError unexpected(String found, int where) {
    return LuaError.inCaller(
        "Expected " + expected + " but found " + found + " at character " + (where + 1));
  }

  private Token next(String expectation) {
    meter.spend(1);
    expected = expectation;
    int c = text.peek(at);
    while (c == ' ' || c == '\t' || c == '\n' || c == '\r') {
      c = text.peek(++at);
    }
    tokenStart = at++;
    return switch (c) {
      case -1, 0 -> Token.T_END;
      case '{' -> Token.T_OBJ_BEGIN;
      case '}' -> Token.T_OBJ_END;
      case '[' -> Token.T_ARR_BEGIN;
      case ']' -> Token.T_ARR_END;
      case ':' -> Token.T_COLON;
      case ',' -> Token.T_COMMA;
      case '"' -> string();
      default -> Characters.isDigit(c) || c == '-' ? number() : word();
    };
  }

  private Token found(Token token, Object value) {
    scalar = value;
    return token;
  }

  private Token word() {
    if (takes("true") || takes("false")) {
      return found(Token.T_BOOLEAN, text.byteAt(tokenStart) == 't');
    }
    if (takes("null")) {
      return found(Token.T_NULL, JsonLibrary.NULL);
    }
    if (settings.decodeInvalidNumbers.value == JsonLibrary.ON && isInvalidNumber()) {
      return number();
    }
    throw unexpected("invalid token", tokenStart);
  }

  private boolean takes(String word) {
    for (int i = 0; i < word.length(); i++) {
      if (text.peek(tokenStart + i) != word.charAt(i)) {
        return false;
      }
    }
    at = tokenStart + word.length();
    return true;
  }

  private Token number() {
    at = Numerals.end(text, tokenStart);
    if (at == tokenStart
        || (settings.decodeInvalidNumbers.value == JsonLibrary.OFF && isInvalidNumber())) {
      throw unexpected("invalid number", tokenStart);
    }
    return found(Token.T_NUMBER, Numerals.value(text, tokenStart, at));
  }

  /** Whether the token begins like a number that C has and JSON lacks. */
  private boolean isInvalidNumber() {
    int first = tokenStart + (text.peek(tokenStart) == '-' ? 1 : 0);
    return text.peek(tokenStart) == '+'
        || (text.peek(first) == '0' && Characters.isDigit(text.peek(first + 1)))
        || Numerals.hasWord(text, first, "0x")
        || Numerals.hasWord(text, first, "inf")
        || Numerals.hasWord(text, first, "nan");
  }

  private LuaString latestString() {
    return source.substring(stringStart, stringEnd);
  }

  private Token foundString(LuaString within, int from, int to) {
    source = within;
    stringStart = from;
    stringEnd = to;
    return Token.T_STRING;
  }

  private Token string() {
    int start = at;
    if (skipPlainText() == '"') {
      return foundString(text, start, at++);
    }
    Buffer out = new Buffer(meter).put(text, start, at);
    while (text.peek(at) == '\\') {
      unescape(out);
      start = at;
      skipPlainText();
      out.put(text, start, at);
    }
    at++;
    return foundString(out.build(), 0, out.length());
  }

  /** Stops at a quote or backslash, and returns it. */
  private int skipPlainText() {
    for (int end = at; end < text.length(); end++) {
      int c = text.byteAt(end);
      if (c == '"' || c == '\\') {
        at = end;
        return c;
      } else if (c == 0) {
        throw unexpected("unexpected end of string", end);
      }
    }
    throw unexpected("unexpected end of string", text.length());
  }

  private void unescape(Buffer out) {
    if (text.peek(at + 1) == 'u') {
      out.put(LuaString.wrap(Character.toString(readCodePoint()).getBytes(UTF_8)));
      return;
    }
    int known = JsonLibrary.ESCAPE_LETTERS.indexOf(text.peek(at + 1));
    if (known < 0) {
      throw unexpected("invalid escape code", at);
    }
    out.put(JsonLibrary.ESCAPED.charAt(known));
    at += 2;
  }

  private int readCodePoint() {
    int first = unitAt(at);
    if (first >= 0 && !Character.isSurrogate((char) first)) {
      at += UNICODE_ESCAPE_BYTES;
      return first;
    }
    int second = unitAt(at + UNICODE_ESCAPE_BYTES);
    if (!Character.isSurrogatePair((char) first, (char) second)) {
      throw unexpected("invalid unicode escape code", at);
    }
    at += 2 * UNICODE_ESCAPE_BYTES;
    return Character.toCodePoint((char) first, (char) second);
  }

  /** The UTF-16 unit of the escape that begins at {@code start}, or -1. */
  private int unitAt(int start) {
    int unit = text.peek(start) == '\\' && text.peek(start + 1) == 'u' ? 0 : -1;
    for (int i = 2; i < UNICODE_ESCAPE_BYTES && unit >= 0; i++) {
      int digit = Characters.digit(text.peek(start + i), 16);
      unit = digit < 0 ? -1 : 16 * unit + digit;
    }
    return unit;
  }
}
