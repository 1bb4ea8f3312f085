package dev.redoubt.server.lua.vm;

import dev.redoubt.server.lua.value.Values;
import org.jspecify.annotations.Nullable;

/** An expression that contains no call. */
public abstract class Node {
  static final int NO_SLOT = -1;

  // Most operands are variables, constants or arithmetic. Telling those apart here saves a
  // virtual call, which costs more than they do.
  private final int slot;
  private final @Nullable Object constant;

  Node() {
    this(NO_SLOT, null);
  }

  Node(int slot, @Nullable Object constant) {
    this.slot = slot;
    this.constant = constant;
  }

  /** Whether it gives the same value later in its statement, whatever is called in between. */
  public final boolean isStable() {
    return slot != NO_SLOT || constant != null;
  }

  public final boolean reads(int wanted) {
    return slot == wanted;
  }

  final @Nullable Object value(Frame frame) {
    if (slot != NO_SLOT) {
      return frame.slots[slot];
    }
    if (constant != null) {
      return constant;
    }
    return this instanceof Calculation calculation ? calculation.compute(frame) : compute(frame);
  }

  /** The value as a bare number. NaN means that it has been {@linkplain Frame#unbox set aside}. */
  final double number(Frame frame) {
    return this instanceof Calculation calculation
        ? calculation.calculate(frame)
        : frame.unbox(value(frame));
  }

  boolean holds(Frame frame) {
    return Values.isTrue(value(frame));
  }

  abstract @Nullable Object compute(Frame frame);
}
