package dev.redoubt.server.lua.syntax;

import dev.redoubt.server.lua.value.LuaString;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses expressions by precedence climbing. */
final class ExpressionParser {
  private final Lexer lexer;
  private final Parser parser;

  ExpressionParser(Lexer lexer, Parser parser) {
    this.lexer = lexer;
    this.parser = parser;
  }

  Expression expression() {
    return bindingTighterThan(0);
  }

  List<Expression> list() {
    List<Expression> list = new ArrayList<>();
    do {
      list.add(expression());
    } while (lexer.accept(Token.COMMA));
    return list;
  }

  /** A name or parenthesized expression, with the indexes and calls that follow it. */
  Expression suffixed() {
    Expression result = prefix();
    while (true) {
      int line = lexer.line();
      switch (lexer.token()) {
        case DOT -> {
          lexer.advance();
          result = field(result);
        }
        case OPEN_BRACKET -> result = new Expression.Index(result, key(), lexer.previousLine());
        case COLON -> {
          lexer.advance();
          String name = lexer.expectName();
          int callLine = lexer.line();
          result = new Expression.MethodCall(result, name, arguments(), callLine);
        }
        case OPEN_PAREN, OPEN_BRACE, STRING ->
            result = new Expression.Call(result, arguments(), line);
        default -> {
          return result;
        }
      }
    }
  }

  /** Indexes {@code target} by the name that comes next. */
  Expression field(Expression target) {
    return new Expression.Index(target, nameAsKey(), lexer.previousLine());
  }

  private Expression bindingTighterThan(int binding) {
    parser.descend();
    Expression left = operand();
    for (Operator operator = Operator.BY_TOKEN.get(lexer.token());
        operator != null && operator.leftBinding > binding;
        operator = Operator.BY_TOKEN.get(lexer.token())) {
      lexer.advance();
      Expression right = bindingTighterThan(operator.rightBinding);
      left = new Expression.Binary(operator, left, right, lexer.previousLine());
    }
    parser.ascend();
    return left;
  }

  private Expression operand() {
    return switch (lexer.token()) {
      case NOT -> new Expression.Not(unaryOperand());
      case HASH -> new Expression.Length(unaryOperand(), lexer.previousLine());
      case MINUS -> negation(unaryOperand());
      case NUMBER, STRING -> literal(lexer.value());
      case NIL -> literal(null);
      case TRUE -> literal(true);
      case FALSE -> literal(false);
      case ELLIPSIS -> varargs();
      case OPEN_BRACE -> table();
      case FUNCTION -> {
        lexer.advance();
        yield parser.function(false, lexer.line());
      }
      default -> suffixed();
    };
  }

  private Expression unaryOperand() {
    lexer.advance();
    return bindingTighterThan(Operator.UNARY_BINDING);
  }

  private Expression negation(Expression operand) {
    return operand instanceof Expression.Literal(Double number)
        ? new Expression.Literal(-number)
        : new Expression.Negation(operand, lexer.previousLine());
  }

  private Expression literal(@Nullable Object value) {
    lexer.advance();
    return new Expression.Literal(value);
  }

  private Expression varargs() {
    if (!parser.scope().takesVarargs) {
      throw lexer.error("cannot use '...' outside a vararg function");
    }
    parser.scope().usesVarargs = true;
    lexer.advance();
    return new Expression.Varargs();
  }

  private Expression prefix() {
    if (lexer.token() == Token.NAME) {
      return parser.scope().resolve(lexer.expectName());
    }
    int line = lexer.line();
    if (!lexer.accept(Token.OPEN_PAREN)) {
      throw lexer.error("unexpected symbol");
    }
    Expression inner = expression();
    lexer.expectClosing(Token.CLOSE_PAREN, Token.OPEN_PAREN, line);
    return new Expression.Parenthesized(inner);
  }

  private Expression nameAsKey() {
    return new Expression.Literal(LuaString.of(lexer.expectName()));
  }

  private Expression key() {
    lexer.advance();
    Expression key = expression();
    lexer.expect(Token.CLOSE_BRACKET);
    return key;
  }

  private List<Expression> arguments() {
    return switch (lexer.token()) {
      case STRING -> List.of(literal(lexer.value()));
      case OPEN_BRACE -> List.of(table());
      case OPEN_PAREN -> argumentList();
      default -> throw lexer.error("function arguments expected");
    };
  }

  private List<Expression> argumentList() {
    int line = lexer.line();
    if (line != lexer.previousLine()) {
      throw lexer.error("ambiguous syntax (function call x new statement)");
    }
    lexer.advance();
    List<Expression> arguments = lexer.token() == Token.CLOSE_PAREN ? List.of() : list();
    lexer.expectClosing(Token.CLOSE_PAREN, Token.OPEN_PAREN, line);
    return arguments;
  }

  private Expression table() {
    int line = lexer.line();
    lexer.advance();
    List<Expression.Field> fields = new ArrayList<>();
    while (lexer.token() != Token.CLOSE_BRACE) {
      fields.add(tableField());
      if (!lexer.accept(Token.COMMA) && !lexer.accept(Token.SEMICOLON)) {
        break;
      }
    }
    lexer.expectClosing(Token.CLOSE_BRACE, Token.OPEN_BRACE, line);
    return new Expression.Table(fields, lexer.previousLine());
  }

  private Expression.Field tableField() {
    boolean isNamed = lexer.token() == Token.NAME && lexer.isBeforeAssign();
    if (!isNamed && lexer.token() != Token.OPEN_BRACKET) {
      return new Expression.Field(null, expression());
    }
    Expression key = isNamed ? nameAsKey() : key();
    lexer.expect(Token.ASSIGN);
    return new Expression.Field(key, expression());
  }
}
