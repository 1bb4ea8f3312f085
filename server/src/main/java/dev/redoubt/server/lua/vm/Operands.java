package dev.redoubt.server.lua.vm;

import dev.redoubt.server.lua.value.Heap;
import dev.redoubt.server.lua.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list of expressions, whose {@code rest} gives any number of values. */
public final class Operands {
  final Node[] fixed;
  final @Nullable Node rest;

  public Operands(List<Node> fixed, @Nullable Node rest) {
    this.fixed = fixed.toArray(Node[]::new);
    this.rest = rest;
  }

  /** The values, in an array of their own. */
  @Nullable Object[] values(Frame frame) {
    @Nullable Object[] values = rest == null ? new Object[fixed.length] : endingIn(rest, frame);
    for (int i = 0; i < fixed.length; i++) {
      values[i] = fixed[i].value(frame);
    }
    return values;
  }

  /** The values as the results of a function. */
  @Nullable Object results(Frame frame) {
    if (rest == null) {
      return fixed.length == 1 ? fixed[0].value(frame) : values(frame);
    }
    return fixed.length == 0 ? rest.value(frame) : values(frame);
  }

  /** The rest is varargs or a finished call, so reading it first changes nothing. */
  private @Nullable Object[] endingIn(Node last, Frame frame) {
    @Nullable Object[] tail = Values.all(last.value(frame));
    frame.machine.meter.spend(tail.length);
    @Nullable Object[] values = Heap.values((long) fixed.length + tail.length);
    System.arraycopy(tail, 0, values, fixed.length, tail.length);
    return values;
  }
}
