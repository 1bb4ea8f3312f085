package dev.redoubt.server.lua.vm;

import static java.util.Objects.requireNonNull;

import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and writes variables. One that a function captures lives in a {@link Cell}. */
public final class Variables {
  private Variables() {}

  public record Constant(@Nullable Object constant) implements Node {
    @Override
    public @Nullable Object value(Frame frame) {
      return constant;
    }
  }

  public record Slot(int slot) implements Node {
    @Override
    public @Nullable Object value(Frame frame) {
      return frame.read(slot);
    }

    @Override
    public double number(Frame frame) {
      Object content = frame.slots[slot];
      return content instanceof Register register ? register.number() : frame.unbox(content);
    }
  }

  public record Store(int slot, Node value) implements Action {
    @Override
    public @Nullable Step perform(Frame frame, Step step) {
      frame.slots[slot] = value.value(frame);
      return step.next;
    }
  }

  /** As {@link Store}, for a value that is most likely a new number. */
  public record StoreNumber(int slot, Node value) implements Action {
    @Override
    public @Nullable Step perform(Frame frame, Step step) {
      double number = value.number(frame);
      if (Double.isNaN(number)) {
        frame.slots[slot] = frame.aside;
      } else if (frame.slots[slot] instanceof Register register) {
        register.set(number);
      } else {
        frame.slots[slot] = new Register(number);
      }
      return step.next;
    }
  }

  /** Stores results in {@code count} slots from {@code first} on. */
  public record Spread(int first, int count, Node results) implements Action {
    @Override
    public @Nullable Step perform(Frame frame, Step step) {
      Object values = results.value(frame);
      for (int i = 0; i < count; i++) {
        frame.slots[first + i] = Values.nth(values, i);
      }
      return step.next;
    }
  }

  /** Moves a slot's value into a new cell, which takes its place. */
  public record Share(int slot) implements Action {
    @Override
    public @Nullable Step perform(Frame frame, Step step) {
      frame.slots[slot] = new Cell(frame.read(slot));
      return step.next;
    }
  }

  public record Shared(CellPlace place) implements Node {
    @Override
    public @Nullable Object value(Frame frame) {
      return place.in(frame).value;
    }
  }

  public record StoreShared(CellPlace place, Node value) implements Action {
    @Override
    public @Nullable Step perform(Frame frame, Step step) {
      place.in(frame).value = value.value(frame);
      return step.next;
    }
  }

  public record Globals() implements Node {
    @Override
    public Object value(Frame frame) {
      return frame.machine.globals;
    }
  }

  public record Global(Site site, LuaString name) implements Node {
    @Override
    public @Nullable Object value(Frame frame) {
      Machine machine = frame.machine;
      Object value = machine.globals.field(name);
      return value != null ? value : machine.operators.index(site, machine.globals, name);
    }
  }

  /** Gives results, not one value. */
  public record Varargs() implements Node {
    @Override
    public Object value(Frame frame) {
      return frame.varargs;
    }
  }

  public record FirstVararg() implements Node {
    @Override
    public @Nullable Object value(Frame frame) {
      return Values.first(frame.varargs);
    }
  }

  public record NewClosure(Prototype prototype, List<CellPlace> captures) implements Node {
    @Override
    public Object value(Frame frame) {
      Cell[] cells = new Cell[captures.size()];
      for (int i = 0; i < cells.length; i++) {
        cells[i] = captures.get(i).in(frame);
      }
      return new Closure(prototype, cells);
    }
  }

  /** Where a frame keeps a cell: in a slot if it declared the variable, else among its captures. */
  public record CellPlace(boolean isOwn, int index) {
    Cell in(Frame frame) {
      return isOwn ? (Cell) requireNonNull(frame.slots[index]) : frame.closure.captures[index];
    }
  }
}
