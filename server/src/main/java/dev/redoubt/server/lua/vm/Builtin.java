package dev.redoubt.server.lua.vm;

import org.jspecify.annotations.Nullable;

/** A function written in Java. */
public final class Builtin implements LuaFunction {
  /** Returns results as {@link Values} describes them, or throws a {@link LuaError}. */
  @FunctionalInterface
  public interface Body {
    @Nullable Object call(Arguments arguments);
  }

  final Body body;

  public Builtin(Body body) {
    this.body = body;
  }
}
