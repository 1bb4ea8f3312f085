package dev.redoubt.server.lua.compiler;

import static java.util.Objects.requireNonNull;

import dev.redoubt.server.lua.syntax.ChunkName;
import dev.redoubt.server.lua.syntax.Variable;
import dev.redoubt.server.lua.value.Values;
import dev.redoubt.server.lua.vm.Action;
import dev.redoubt.server.lua.vm.Calculation;
import dev.redoubt.server.lua.vm.Flow;
import dev.redoubt.server.lua.vm.Node;
import dev.redoubt.server.lua.vm.Prototype;
import dev.redoubt.server.lua.vm.Step;
import dev.redoubt.server.lua.vm.Variables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One function while it is compiled: its chain of steps, and the slots of its frame. */
final class Code {
  private final Step first = Step.label();
  private final List<Step> steps = new ArrayList<>(List.of(first));
  private final Map<Variable, Integer> variables = new HashMap<>();
  private final Map<Variable, Node> counted = new HashMap<>();
  private Step last = first;
  private int usedSlots;
  private int mostSlots;
  private int weight;

  /** The latest step. Another can be put behind it later, with {@link #insertAfter}. */
  Step last() {
    return last;
  }

  void add(Action action) {
    add(new Step(action));
  }

  void add(Step step) {
    insertAfter(last, step);
  }

  void insertAfter(Step place, Step step) {
    step.next = place.next;
    place.next = step;
    steps.add(step);
    weight++;
    if (place.equals(last)) {
      last = step;
    }
  }

  /** Adds a step that may go to {@code alternative}. */
  void add(Action decision, Step alternative) {
    Step step = new Step(decision);
    step.alternative = alternative;
    add(step);
  }

  void jump(Step label) {
    last.next = label;
    last = Step.label();
  }

  void store(int slot, Node value) {
    if (value instanceof Calculation) {
      add(new Variables.StoreNumber(slot, value));
    } else if (!(value instanceof Variables.Slot(int read) && read == slot)) {
      add(new Variables.Store(slot, value));
    }
  }

  /** Evaluates {@code value} right after {@code place}, and gives a node that reads it back. */
  Node keep(Step place, Node value) {
    if (value.isStable()) {
      return value;
    }
    int slot = takeSlots(1);
    insertAfter(place, new Step(new Variables.Store(slot, value)));
    return new Variables.Slot(slot);
  }

  /** Returns the first of them. */
  int takeSlots(int count) {
    usedSlots += count;
    mostSlots = Math.max(mostSlots, usedSlots);
    return usedSlots - count;
  }

  int usedSlots() {
    return usedSlots;
  }

  void freeSlotsFrom(int slot) {
    usedSlots = slot;
  }

  /** Makes the values in the slots from {@code firstSlot} on into these variables. */
  void bind(List<Variable> declared, int firstSlot) {
    int slot = firstSlot;
    for (Variable variable : declared) {
      variables.put(variable, slot);
      if (variable.isCaptured()) {
        add(new Variables.Share(slot));
      }
      slot++;
    }
  }

  /** Makes the count of the loop whose state is in {@code slot} into this variable. */
  void bindCount(Variable variable, int slot) {
    Node count = new Flow.Counted(slot);
    if (variable.isAssigned() || variable.isCaptured()) {
      int own = takeSlots(1);
      store(own, count);
      bind(List.of(variable), own);
    } else {
      counted.put(variable, count);
    }
  }

  /** For a variable that is not captured. */
  Node read(Variable variable) {
    Node count = counted.get(variable);
    return count != null ? count : new Variables.Slot(slotOf(variable));
  }

  int slotOf(Variable variable) {
    return requireNonNull(variables.get(variable));
  }

  /** How many steps and nodes there are so far. */
  int weight() {
    return weight;
  }

  void addWeight(int units) {
    weight += units;
  }

  Prototype finish(ChunkName chunk, int parameters, boolean takesVarargs) {
    add(new Flow.Leave(new Variables.Constant(Values.NONE)));
    for (Step step : steps.reversed()) {
      step.next = pastLabels(step.next);
      step.alternative = pastLabels(step.alternative);
    }
    return new Prototype(
        chunk, requireNonNull(first.next), parameters, takesVarargs, mostSlots, weight);
  }

  private static @Nullable Step pastLabels(@Nullable Step step) {
    Step real = step;
    while (real != null && real.isLabel()) {
      real = real.next;
    }
    return real;
  }
}
