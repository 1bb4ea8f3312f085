package dev.redoubt.server.lua.vm;

import dev.redoubt.server.lua.value.Values;
import org.jspecify.annotations.Nullable;

/** Comparisons and logic. Under a branch they decide without making a value. */
public final class Conditions {
  private Conditions() {}

  public static Node equal(Site site, Node left, Node right) {
    return new Condition() {
      @Override
      boolean holds(Frame frame) {
        Object first = left.value(frame);
        Object second = right.value(frame);
        if (first instanceof Double a && second instanceof Double b) {
          return a.doubleValue() == b.doubleValue();
        }
        return frame.machine.operators.equal(site, first, second);
      }
    };
  }

  /** {@code <} or {@code <=}; or, if {@code reversed}, {@code >} or {@code >=}. */
  public static Node order(Site site, Node left, Node right, boolean reversed, boolean orEqual) {
    return new Condition() {
      @Override
      boolean holds(Frame frame) {
        Object first = left.value(frame);
        Object second = right.value(frame);
        return frame.machine.operators.less(
            site, reversed ? second : first, reversed ? first : second, orEqual);
      }
    };
  }

  public static Node not(Node operand) {
    return new Condition() {
      @Override
      boolean holds(Frame frame) {
        return !operand.holds(frame);
      }
    };
  }

  /** {@code or} if {@code settledBy} is true, else {@code and}. */
  public static Node shortCircuit(boolean settledBy, Node left, Node right) {
    return new Node() {
      @Override
      @Nullable Object compute(Frame frame) {
        Object first = left.value(frame);
        return Values.isTrue(first) == settledBy ? first : right.value(frame);
      }

      @Override
      boolean holds(Frame frame) {
        return left.holds(frame) == settledBy ? settledBy : right.holds(frame);
      }
    };
  }

  private abstract static class Condition extends Node {
    @Override
    final Object compute(Frame frame) {
      return holds(frame);
    }

    @Override
    abstract boolean holds(Frame frame);
  }
}
