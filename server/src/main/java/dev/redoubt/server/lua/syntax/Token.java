package dev.redoubt.server.lua.syntax;

import com.google.common.collect.ObjectArrays;
import java.util.EnumSet;
import java.util.Map;
import java.util.stream.Collectors;

/** The kinds of word that source text is made of. */
enum Token {
  AND("and"),
  BREAK("break"),
  DO("do"),
  ELSE("else"),
  ELSEIF("elseif"),
  END("end"),
  FALSE("false"),
  FOR("for"),
  FUNCTION("function"),
  IF("if"),
  IN("in"),
  LOCAL("local"),
  NIL("nil"),
  NOT("not"),
  OR("or"),
  REPEAT("repeat"),
  RETURN("return"),
  THEN("then"),
  TRUE("true"),
  UNTIL("until"),
  WHILE("while"),

  // A symbol comes before the shorter ones that it begins with.
  ELLIPSIS("..."),
  CONCAT(".."),
  EQUAL("=="),
  NOT_EQUAL("~="),
  AT_MOST("<="),
  AT_LEAST(">="),
  LESS("<"),
  GREATER(">"),
  ASSIGN("="),
  PLUS("+"),
  MINUS("-"),
  STAR("*"),
  SLASH("/"),
  PERCENT("%"),
  CARET("^"),
  HASH("#"),
  OPEN_PAREN("("),
  CLOSE_PAREN(")"),
  OPEN_BRACE("{"),
  CLOSE_BRACE("}"),
  OPEN_BRACKET("["),
  CLOSE_BRACKET("]"),
  SEMICOLON(";"),
  COLON(":"),
  COMMA(","),
  DOT("."),

  NAME("<name>"),
  NUMBER("<number>"),
  STRING("<string>"),
  STRAY("<symbol>"),
  END_OF_TEXT("<eof>");

  static final Map<String, Token> KEYWORDS =
      EnumSet.range(AND, WHILE).stream()
          .collect(Collectors.toUnmodifiableMap(token -> token.spelling, token -> token));
  private static final Token[][] SYMBOLS_BY_FIRST_BYTE = new Token[1 << Byte.SIZE][0];

  static {
    for (Token symbol : EnumSet.range(ELLIPSIS, DOT)) {
      int first = symbol.spelling.charAt(0);
      SYMBOLS_BY_FIRST_BYTE[first] = ObjectArrays.concat(SYMBOLS_BY_FIRST_BYTE[first], symbol);
    }
  }

  final String spelling;

  Token(String spelling) {
    this.spelling = spelling;
  }

  static Token[] symbolsBeginningWith(int firstByte) {
    return SYMBOLS_BY_FIRST_BYTE[firstByte];
  }
}
