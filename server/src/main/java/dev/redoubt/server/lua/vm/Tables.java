package dev.redoubt.server.lua.vm;

import static java.util.Objects.requireNonNull;

import dev.redoubt.server.lua.value.Heap;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes, reads and writes tables, and does the other operations on sequences. */
public final class Tables {
  private static final LuaString COUNT = LuaString.name("n");

  /** Lua keeps so many leading bits of a constructor's size, rounding up. */
  private static final int SIZE_BITS = 4;

  private Tables() {}

  public static Node field(Site site, Node target, LuaString name) {
    return new Node() {
      @Override
      @Nullable Object compute(Frame frame) {
        Object from = target.value(frame);
        Object value = from instanceof LuaTable table ? table.field(name) : null;
        return value != null ? value : frame.machine.operators.index(site, from, name);
      }
    };
  }

  public static Node index(Site site, Node target, Node key) {
    return new Node() {
      @Override
      @Nullable Object compute(Frame frame) {
        Object from = target.value(frame);
        Object at = key.value(frame);
        frame.machine.meter.spendOn(at);
        return from instanceof LuaTable table && table.metatable() == null
            ? table.get(at)
            : frame.machine.operators.index(site, from, at);
      }
    };
  }

  public static Step assign(Site site, Node target, Node key, Node value) {
    return new Step() {
      @Override
      @Nullable Step run(Frame frame) {
        Object into = target.value(frame);
        Object at = key.value(frame);
        Object stored = value.value(frame);
        frame.machine.meter.spendOn(at);
        if (into instanceof LuaTable table && table.metatable() == null) {
          frame.machine.operators.requireStorable(site, table, at);
          table.put(requireNonNull(at), stored);
        } else {
          frame.machine.operators.assign(site, into, at, stored);
        }
        return next;
      }
    };
  }

  public static Node length(Site site, Node operand) {
    return new Node() {
      @Override
      Object compute(Frame frame) {
        return Values.box(frame.machine.operators.length(site, operand.value(frame)));
      }
    };
  }

  public static Node concatenation(Site site, Operands parts) {
    return new Node() {
      @Override
      @Nullable Object compute(Frame frame) {
        return frame.machine.operators.concatenate(site, parts.values(frame));
      }
    };
  }

  /** A constructor without keys. */
  public static Node list(Operands elements) {
    int size = roundedSize(elements.fixed.length);
    return new Node() {
      @Override
      Object compute(Frame frame) {
        @Nullable Object[] values = elements.values(frame);
        return new LuaTable(values.length < size ? Arrays.copyOf(values, size) : values, 0);
      }
    };
  }

  /** A constructor whose operands at {@code keyPlaces} are keys, each followed by its value. */
  public static Node constructor(Site site, Operands operands, int[] keyPlaces) {
    int size = roundedSize(operands.fixed.length - 2 * keyPlaces.length);
    return new Node() {
      @Override
      Object compute(Frame frame) {
        @Nullable Object[] values = operands.values(frame);
        int listed = values.length - 2 * keyPlaces.length;
        @Nullable Object[] elements = Heap.values(Math.max(size, listed));
        LuaTable table = new LuaTable(elements, keyPlaces.length);
        for (int place : keyPlaces) {
          frame.machine.meter.spendOn(values[place]);
          frame.machine.operators.requireStorable(site, table, values[place]);
          table.put(requireNonNull(values[place]), values[place + 1]);
        }
        for (int index = 0, at = 0, keys = 0; index < listed; index++) {
          for (; keys < keyPlaces.length && keyPlaces[keys] == at; keys++) {
            at += 2;
          }
          elements[index] = values[at++];
        }
        return table;
      }
    };
  }

  /** The extra arguments as Lua 5.0 gave them. */
  public static Node varargTable() {
    return new Node() {
      @Override
      Object compute(Frame frame) {
        LuaTable table = new LuaTable(frame.varargs.clone(), 1);
        table.put(COUNT, (double) frame.varargs.length);
        return table;
      }
    };
  }

  /** It shows in the length of a list that has holes. */
  private static int roundedSize(int size) {
    int unit = Math.max(1, Integer.highestOneBit(size) >> (SIZE_BITS - 1));
    return Math.ceilDiv(size, unit) * unit;
  }
}
