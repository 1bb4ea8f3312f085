package dev.redoubt.server.lua.syntax;

import java.util.List;

/** A statement as written. A {@code line} is the one that its run-time errors name. */
public sealed interface Statement {
  record Declare(List<Variable> variables, List<Expression> values) implements Statement {}

  /** Unlike {@link Declare}, the function can see its own variable. */
  record DeclareFunction(Variable variable, Expression function) implements Statement {}

  record Assign(List<Expression> targets, List<Expression> values, int line) implements Statement {}

  record Invoke(Expression call) implements Statement {}

  record Do(List<Statement> body) implements Statement {}

  record If(List<Branch> branches, List<Statement> otherwise) implements Statement {}

  record Branch(Expression condition, List<Statement> body) {}

  record While(Expression condition, List<Statement> body, int line) implements Statement {}

  record Repeat(List<Statement> body, Expression condition, int line) implements Statement {}

  /** The range is the start, the limit and the step. */
  record Count(Variable variable, List<Expression> range, List<Statement> body, int line)
      implements Statement {}

  record Iterate(List<Variable> variables, List<Expression> values, List<Statement> body, int line)
      implements Statement {}

  record Return(List<Expression> values) implements Statement {}

  record Break() implements Statement {}
}
