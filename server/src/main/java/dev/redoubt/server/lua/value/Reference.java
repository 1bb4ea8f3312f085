package dev.redoubt.server.lua.value;

/** A value that equals only itself: a table, function, coroutine or userdata. */
public interface Reference {
  String typeName();

  /** What {@code tostring} gives. It reveals no real address. */
  default String describe() {
    return "%s: 0x%012x".formatted(typeName(), System.identityHashCode(this));
  }
}
