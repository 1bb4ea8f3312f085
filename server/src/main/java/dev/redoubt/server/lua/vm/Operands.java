package dev.redoubt.server.lua.vm;

import dev.redoubt.server.lua.value.Heap;
import dev.redoubt.server.lua.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list of expressions. As a node it gives their values as results. */
public interface Operands extends Node {
  /** The {@code rest} gives any number of values. */
  static Operands of(List<Node> fixed, @Nullable Node rest) {
    int count = fixed.size();
    return new Listed(
        count,
        count > 0 ? fixed.get(0) : null,
        count > 1 ? fixed.get(1) : null,
        count > 2 ? fixed.get(2) : null,
        fixed.stream().skip(Listed.APART).toArray(Node[]::new),
        rest);
  }

  int fixedCount();

  boolean hasRest();

  /** The values, in an array of their own. */
  @Override
  @Nullable Object[] value(Frame frame);

  /** Puts the fixed values at the start of an array. */
  void fill(Frame frame, @Nullable Object[] values);

  /** The first few stand apart, so that the JIT learns the kind of each and can inline it. */
  @SuppressWarnings("ArrayRecordComponent") // Nodes are never compared.
  record Listed(
      int fixedCount,
      @Nullable Node first,
      @Nullable Node second,
      @Nullable Node third,
      Node[] others,
      @Nullable Node rest)
      implements Operands {
    private static final int APART = 3;

    @Override
    public boolean hasRest() {
      return rest != null;
    }

    @Override
    public @Nullable Object[] value(Frame frame) {
      @Nullable Object[] values = rest == null ? new Object[fixedCount] : endingIn(rest, frame);
      fill(frame, values);
      return values;
    }

    @Override
    public void fill(Frame frame, @Nullable Object[] values) {
      if (first != null) {
        values[0] = value(first, frame);
      }
      if (second != null) {
        values[1] = value(second, frame);
      }
      if (third != null) {
        values[2] = value(third, frame);
      }
      for (int i = APART; i < fixedCount; i++) {
        values[i] = value(others[i - APART], frame);
      }
    }

    /** Most operands are variables or constants, which cost less than a call of unknown kind. */
    private static @Nullable Object value(Node node, Frame frame) {
      if (node instanceof Variables.Slot slot) {
        return slot.value(frame);
      }
      if (node instanceof Flow.Counted count) {
        return Values.box(count.number(frame));
      }
      return node instanceof Variables.Constant constant
          ? constant.value(frame)
          : node.value(frame);
    }

    /** The rest is varargs or a finished call, so reading it first changes nothing. */
    private @Nullable Object[] endingIn(Node last, Frame frame) {
      Object results = last.value(frame);
      if (!(results instanceof Object[] tail)) {
        @Nullable Object[] values = new Object[fixedCount + 1];
        values[fixedCount] = results;
        return values;
      }
      frame.machine.meter.spend(tail.length);
      @Nullable Object[] values = Heap.values((long) fixedCount + tail.length);
      System.arraycopy(tail, 0, values, fixedCount, tail.length);
      return values;
    }
  }
}
