package dev.redoubt.server.lua.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as written. A {@code line} is the one that its run-time errors name. */
public sealed interface Expression {
  record Literal(@Nullable Object value) implements Expression {}

  record Varargs() implements Expression {}

  record Local(Variable variable) implements Expression {}

  /** A variable of an enclosing function, by its place among this function's captures. */
  record Upvalue(Variable variable, int index) implements Expression {}

  record Global(String name, int line) implements Expression {}

  record Index(Expression target, Expression key, int line) implements Expression {}

  record Call(Expression function, List<Expression> arguments, int line) implements Expression {}

  record MethodCall(Expression receiver, String name, List<Expression> arguments, int line)
      implements Expression {}

  /** Cuts several results down to one. */
  record Parenthesized(Expression inner) implements Expression {}

  record Binary(Operator operator, Expression left, Expression right, int line)
      implements Expression {}

  record Not(Expression operand) implements Expression {}

  record Negation(Expression operand, int line) implements Expression {}

  record Length(Expression operand, int line) implements Expression {}

  record Table(List<Field> fields, int line) implements Expression {}

  /** A field without a key takes the next index. */
  record Field(@Nullable Expression key, Expression value) {}

  /**
   * A function, or a whole chunk.
   *
   * @param varargTable the variable {@code arg}, if the function wants its extra arguments there
   * @param captures each a {@link Local} or {@link Upvalue} of the enclosing function
   */
  record Function(
      List<Variable> parameters,
      boolean takesVarargs,
      @Nullable Variable varargTable,
      List<Expression> captures,
      List<Statement> body)
      implements Expression {}
}
