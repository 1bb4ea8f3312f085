package dev.redoubt.server.lua.vm;

/** A function written in Lua, with the variables that it has captured. */
public final class Closure implements LuaFunction {
  final Prototype prototype;
  final Cell[] captures;

  /** A whole chunk, which captures nothing. */
  public Closure(Prototype prototype) {
    this(prototype, new Cell[0]);
  }

  Closure(Prototype prototype, Cell[] captures) {
    this.prototype = prototype;
    this.captures = captures;
  }
}
