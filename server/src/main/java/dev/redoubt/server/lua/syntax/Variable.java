package dev.redoubt.server.lua.syntax;

/** One declaration of a local variable. */
public final class Variable {
  private final String name;
  boolean captured;
  boolean used;

  Variable(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }

  /** Whether an inner function uses it. Known once its scope has been parsed. */
  public boolean isCaptured() {
    return captured;
  }
}
