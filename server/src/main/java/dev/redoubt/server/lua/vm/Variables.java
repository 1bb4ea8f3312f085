package dev.redoubt.server.lua.vm;

import static java.util.Objects.requireNonNull;

import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and writes variables. One that a function captures lives in a {@link Cell}. */
public final class Variables {
  private Variables() {}

  public static Node constant(@Nullable Object value) {
    return new Node(Node.NO_SLOT, value) {
      @Override
      @Nullable Object compute(Frame frame) {
        return value;
      }
    };
  }

  public static Node slot(int slot) {
    return new Node(slot, null) {
      @Override
      @Nullable Object compute(Frame frame) {
        return frame.slots[slot];
      }
    };
  }

  public static Step store(int slot, Node value) {
    return new Step() {
      @Override
      @Nullable Step run(Frame frame) {
        frame.slots[slot] = value.value(frame);
        return next;
      }
    };
  }

  /** Stores results in {@code count} slots from {@code first} on. */
  public static Step spread(int first, int count, Node results) {
    return new Step() {
      @Override
      @Nullable Step run(Frame frame) {
        Object values = results.value(frame);
        for (int i = 0; i < count; i++) {
          frame.slots[first + i] = Values.nth(values, i);
        }
        return next;
      }
    };
  }

  /** Moves a slot's value into a new cell, which takes its place. */
  public static Step share(int slot) {
    return new Step() {
      @Override
      @Nullable Step run(Frame frame) {
        frame.slots[slot] = new Cell(frame.slots[slot]);
        return next;
      }
    };
  }

  public static Node shared(CellPlace place) {
    return new Node() {
      @Override
      @Nullable Object compute(Frame frame) {
        return place.in(frame).value;
      }
    };
  }

  public static Step storeShared(CellPlace place, Node value) {
    return new Step() {
      @Override
      @Nullable Step run(Frame frame) {
        place.in(frame).value = value.value(frame);
        return next;
      }
    };
  }

  public static Node globals() {
    return new Node() {
      @Override
      Object compute(Frame frame) {
        return frame.machine.globals;
      }
    };
  }

  public static Node global(Site site, LuaString name) {
    return new Node() {
      @Override
      @Nullable Object compute(Frame frame) {
        Machine machine = frame.machine;
        Object value = machine.globals.field(name);
        return value != null ? value : machine.operators.index(site, machine.globals, name);
      }
    };
  }

  /** Gives results, not one value. */
  public static Node varargs() {
    return new Node() {
      @Override
      Object compute(Frame frame) {
        return frame.varargs;
      }
    };
  }

  public static Node firstVararg() {
    return new Node() {
      @Override
      @Nullable Object compute(Frame frame) {
        return Values.first(frame.varargs);
      }
    };
  }

  public static Node closure(Prototype prototype, List<CellPlace> captures) {
    CellPlace[] places = captures.toArray(CellPlace[]::new);
    return new Node() {
      @Override
      Object compute(Frame frame) {
        Cell[] cells = new Cell[places.length];
        for (int i = 0; i < cells.length; i++) {
          cells[i] = places[i].in(frame);
        }
        return new Closure(prototype, cells);
      }
    };
  }

  /** Where a frame keeps a cell: in a slot if it declared the variable, else among its captures. */
  public record CellPlace(boolean isOwn, int index) {
    Cell in(Frame frame) {
      return isOwn ? (Cell) requireNonNull(frame.slots[index]) : frame.captures[index];
    }
  }
}
