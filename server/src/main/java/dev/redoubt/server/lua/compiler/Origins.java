package dev.redoubt.server.lua.compiler;

import dev.redoubt.server.lua.syntax.Expression;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.vm.Site;
import java.util.List;

/** What run-time errors call the value of an expression. */
final class Origins {
  private Origins() {}

  static Site site(int line, Expression... operands) {
    return site(line, List.of(operands));
  }

  static Site site(int line, List<Expression> operands) {
    return new Site(line, operands.stream().map(Origins::of).toList());
  }

  private static Site.Origin of(Expression expression) {
    return switch (expression) {
      case Expression.Local local -> new Site.Origin("local", local.variable().name());
      case Expression.Upvalue upvalue -> new Site.Origin("upvalue", upvalue.variable().name());
      case Expression.Global global -> new Site.Origin("global", global.name());
      case Expression.Index(_, Expression.Literal(LuaString name), _) ->
          new Site.Origin("field", name.beforeZero().toString());
      case Expression.Index _ -> new Site.Origin("field", "?");
      case Expression.Parenthesized(var inner) -> of(inner);
      default -> Site.Origin.UNKNOWN;
    };
  }
}
