package dev.redoubt.server.lua.syntax;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The binary operators. One that binds less tightly to its right groups from the right. */
public enum Operator {
  OR(Token.OR, 1, 1),
  AND(Token.AND, 2, 2),
  LESS(Token.LESS, 3, 3),
  AT_MOST(Token.AT_MOST, 3, 3),
  GREATER(Token.GREATER, 3, 3),
  AT_LEAST(Token.AT_LEAST, 3, 3),
  EQUAL(Token.EQUAL, 3, 3),
  NOT_EQUAL(Token.NOT_EQUAL, 3, 3),
  CONCAT(Token.CONCAT, 5, 4),
  ADD(Token.PLUS, 6, 6),
  SUBTRACT(Token.MINUS, 6, 6),
  MULTIPLY(Token.STAR, 7, 7),
  DIVIDE(Token.SLASH, 7, 7),
  MODULO(Token.PERCENT, 7, 7),
  POWER(Token.CARET, 10, 9);

  static final int UNARY_BINDING = 8;
  static final Map<Token, Operator> BY_TOKEN =
      Stream.of(values()).collect(Collectors.toUnmodifiableMap(it -> it.token, it -> it));

  private final Token token;
  final int leftBinding;
  final int rightBinding;

  Operator(Token token, int leftBinding, int rightBinding) {
    this.token = token;
    this.leftBinding = leftBinding;
    this.rightBinding = rightBinding;
  }
}
