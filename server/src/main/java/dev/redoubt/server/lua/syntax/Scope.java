package dev.redoubt.server.lua.syntax;

import dev.redoubt.server.lua.value.LuaError;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names that are visible in the function being parsed. */
final class Scope {
  private static final int MAX_LOCALS = 200;
  private static final int MAX_CAPTURES = 60;

  final @Nullable Scope outer;
  final List<Expression> captures = new ArrayList<>();
  boolean takesVarargs;
  boolean usesVarargs;
  int openLoops;

  private final Lexer lexer;
  private final int line;
  private final List<Variable> visible = new ArrayList<>();

  Scope(@Nullable Scope outer, Lexer lexer, int line) {
    this.outer = outer;
    this.lexer = lexer;
    this.line = line;
  }

  void declare(Variable variable) {
    if (visible.size() == MAX_LOCALS) {
      throw tooMany(MAX_LOCALS, "local variables");
    }
    visible.add(variable);
  }

  /** Begins a block, to be ended by giving the result to {@link #close}. */
  int open() {
    return visible.size();
  }

  void close(int opened) {
    visible.subList(opened, visible.size()).clear();
  }

  Expression resolve(String name) {
    for (Variable variable : visible.reversed()) {
      if (variable.name().equals(name)) {
        variable.used = true;
        return new Expression.Local(variable);
      }
    }
    if (outer == null) {
      return new Expression.Global(name, lexer.previousLine());
    }
    Expression found = outer.resolve(name);
    return switch (found) {
      case Expression.Local local -> capture(found, local.variable());
      case Expression.Upvalue upvalue -> capture(found, upvalue.variable());
      default -> found;
    };
  }

  private Expression capture(Expression source, Variable variable) {
    variable.captured = true;
    if (!captures.contains(source)) {
      if (captures.size() == MAX_CAPTURES) {
        throw tooMany(MAX_CAPTURES, "upvalues");
      }
      captures.add(source);
    }
    return new Expression.Upvalue(variable, captures.indexOf(source));
  }

  private LuaError tooMany(int limit, String what) {
    String function = outer == null ? "main function" : "function at line " + line;
    return lexer.limitError(function + " has more than " + limit + " " + what);
  }
}
