package dev.redoubt.server.lua.vm;

import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Values;
import org.jspecify.annotations.Nullable;

/**
 * One lap of a generic {@code for}. Its slots hold the iterator, its state and its control value,
 * then the loop's variables. The iterators of {@code pairs} and {@code ipairs} are run in place.
 */
public record Iteration(int firstSlot, int variables, Site site, int weight) implements Action {
  public static final int HIDDEN_SLOTS = 3;

  private static final int STATE = 1;
  private static final int CONTROL = 2;

  public Iteration(int firstSlot, int variables, int line, int weight) {
    this(firstSlot, variables, new Site(line, new Site.Origin("local", "(for generator)")), weight);
  }

  @Override
  public @Nullable Step perform(Frame frame, Step step) {
    frame.lap(site.line(), weight);
    return goesRound(frame) ? step.alternative : step.next;
  }

  private boolean goesRound(Frame frame) {
    @Nullable Object[] slots = frame.slots;
    Object control = frame.read(firstSlot + CONTROL);
    if (variables <= 2 && slots[firstSlot + STATE] instanceof LuaTable table) {
      if (Iterators.NEXT.equals(slots[firstSlot])) {
        int position = Iterators.advance(table, control, frame.machine.meter);
        return position != LuaTable.NO_POSITION
            && visit(slots, table.keyAt(position), table.valueAt(position));
      }
      if (Iterators.NEXT_ELEMENT.equals(slots[firstSlot]) && control instanceof Double last) {
        int index = last.intValue() + 1;
        Object value = table.element(index);
        return value != null && visit(slots, (double) index, value);
      }
    }
    return callIterator(frame);
  }

  private boolean visit(@Nullable Object[] slots, Object key, @Nullable Object value) {
    slots[firstSlot + CONTROL] = key;
    slots[firstSlot + HIDDEN_SLOTS] = key;
    if (variables == 2) {
      slots[firstSlot + HIDDEN_SLOTS + 1] = value;
    }
    return true;
  }

  private boolean callIterator(Frame frame) {
    @Nullable Object[] slots = frame.slots;
    Object iterator = frame.read(firstSlot);
    Site named = iterator instanceof Builtin ? site : site.withoutNames();
    Object results =
        frame.machine.call(
            named, iterator, frame.read(firstSlot + STATE), frame.read(firstSlot + CONTROL));
    for (int i = 0; i < variables; i++) {
      slots[firstSlot + HIDDEN_SLOTS + i] = Values.nth(results, i);
    }
    slots[firstSlot + CONTROL] = slots[firstSlot + HIDDEN_SLOTS];
    return slots[firstSlot + CONTROL] != null;
  }
}
