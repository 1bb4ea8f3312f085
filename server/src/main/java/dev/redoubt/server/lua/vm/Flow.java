package dev.redoubt.server.lua.vm;

import static java.util.Objects.requireNonNull;

import dev.redoubt.server.lua.value.Values;
import org.jspecify.annotations.Nullable;

/**
 * Branches, loops and returns. A loop's last step takes its {@link Step#alternative} to go round
 * again, and pays the meter the {@code weight} of the body.
 */
public final class Flow {
  private Flow() {}

  /** Does nothing. It gives jumps a place to aim at until the real step is known. */
  public static final class Label extends Step {
    @Override
    @Nullable Step run(Frame frame) {
      return next;
    }
  }

  /** Takes the alternative when the condition does not hold. */
  public static Step branch(Node condition) {
    return new Step() {
      @Override
      @Nullable Step run(Frame frame) {
        return condition.holds(frame) ? next : alternative;
      }
    };
  }

  public static Step leave(Operands results) {
    return new Step() {
      @Override
      @Nullable Step run(Frame frame) {
        frame.finish(results.results(frame));
        return null;
      }
    };
  }

  public static Step loopWhile(Node condition, int line, int weight) {
    return new Step() {
      @Override
      @Nullable Step run(Frame frame) {
        frame.lap(line, weight);
        return condition.holds(frame) ? alternative : next;
      }
    };
  }

  /** Begins a numeric {@code for}, whose state goes in {@code slot}. */
  public static Step startCounting(Site site, int slot, Operands range) {
    return new Step() {
      @Override
      @Nullable Step run(Frame frame) {
        @Nullable Object[] values = range.values(frame);
        frame.slots[slot] =
            new Counter(
                number(frame, values[0], "initial value"),
                number(frame, values[1], "limit"),
                number(frame, values[2], "step"));
        return next;
      }

      private double number(Frame frame, @Nullable Object value, String role) {
        Double number = frame.machine.operators.toNumber(value);
        if (number == null) {
          throw frame.machine.failure(site, "'for' " + role + " must be a number");
        }
        return number;
      }
    };
  }

  /** The loop's variable is in the slot after its state. */
  public static Step count(int slot, int line, int weight) {
    return new Step() {
      @Override
      @Nullable Step run(Frame frame) {
        frame.lap(line, weight);
        Counter counter = (Counter) requireNonNull(frame.slots[slot]);
        if (!counter.advance()) {
          return next;
        }
        frame.slots[slot + 1] = Values.box(counter.value);
        return alternative;
      }
    };
  }

  private static final class Counter {
    private final double limit;
    private final double step;
    private double value;

    Counter(double start, double limit, double step) {
      this.value = start - step;
      this.limit = limit;
      this.step = step;
    }

    boolean advance() {
      value += step;
      return step > 0 ? value <= limit : limit <= value;
    }
  }
}
