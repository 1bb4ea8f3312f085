package dev.redoubt.server.lua.vm;

import org.jspecify.annotations.Nullable;

/**
 * A calculated number in a slot. It is overwritten in place, so a loop of arithmetic makes no
 * garbage. It is no Lua value, and never leaves its slot.
 */
final class Register {
  /** Never NaN. */
  private double number;

  private @Nullable Double boxed;

  Register(double number) {
    this.number = number;
  }

  double number() {
    return number;
  }

  void set(double number) {
    this.number = number;
    boxed = null;
  }

  Double value() {
    if (boxed == null) {
      boxed = number;
    }
    return boxed;
  }
}
