package dev.redoubt.server.lua.vm;

import dev.redoubt.server.lua.value.Values;
import org.jspecify.annotations.Nullable;

/** Comparisons and logic. Under a branch they decide without making a value. */
public final class Conditions {
  private Conditions() {}

  public record Equality(Site site, Node left, Node right) implements Condition {
    @Override
    public boolean holds(Frame frame) {
      Object first = left.value(frame);
      Object second = right.value(frame);
      if (first instanceof Double a && second instanceof Double b) {
        return a.doubleValue() == b.doubleValue();
      }
      return frame.machine.operators.equal(site, first, second);
    }
  }

  /** {@code <} or {@code <=}; or, if {@code reversed}, {@code >} or {@code >=}. */
  public record Order(Site site, Node left, Node right, boolean reversed, boolean orEqual)
      implements Condition {
    @Override
    public boolean holds(Frame frame) {
      double number = left.number(frame);
      if (Double.isNaN(number)) {
        return inFull(frame, frame.aside, right.value(frame));
      }
      double other = right.number(frame);
      if (Double.isNaN(other)) {
        return inFull(frame, number, frame.aside);
      }
      return number == other ? orEqual : (number > other) == reversed;
    }

    private boolean inFull(Frame frame, @Nullable Object first, @Nullable Object second) {
      return frame.machine.operators.less(
          site, reversed ? second : first, reversed ? first : second, orEqual);
    }
  }

  public record Not(Node operand) implements Condition {
    @Override
    public boolean holds(Frame frame) {
      return !operand.holds(frame);
    }
  }

  /** {@code or} if {@code settledBy} is true, else {@code and}. */
  public record ShortCircuit(boolean settledBy, Node left, Node right) implements Node {
    @Override
    public @Nullable Object value(Frame frame) {
      Object first = left.value(frame);
      return Values.isTrue(first) == settledBy ? first : right.value(frame);
    }

    @Override
    public boolean holds(Frame frame) {
      return left.holds(frame) == settledBy ? settledBy : right.holds(frame);
    }
  }

  /** A node whose value is whether it holds. */
  interface Condition extends Node {
    @Override
    default Object value(Frame frame) {
      return holds(frame);
    }

    @Override
    boolean holds(Frame frame);
  }
}
