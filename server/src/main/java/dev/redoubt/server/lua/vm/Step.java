package dev.redoubt.server.lua.vm;

import org.jspecify.annotations.Nullable;

/** A statement, or the part of one up to a call. Steps point at each other to form a function. */
public abstract class Step {
  /** What usually follows. */
  public @Nullable Step next;

  /** What follows otherwise, for a step that decides. */
  public @Nullable Step alternative;

  Step() {}

  /** Returns the step to run now, or null if it has changed the machine's top frame. */
  abstract @Nullable Step run(Frame frame);
}
