package dev.redoubt.server.lua.vm;

import org.jspecify.annotations.Nullable;

/** Holds a variable that functions share. */
final class Cell {
  @Nullable Object value;

  Cell(@Nullable Object value) {
    this.value = value;
  }
}
