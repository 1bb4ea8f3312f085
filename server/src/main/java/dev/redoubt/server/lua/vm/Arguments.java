package dev.redoubt.server.lua.vm;

import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Meter;
import dev.redoubt.server.lua.value.Values;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a built-in function was given, numbered from 1. The typed getters convert as Lua does and
 * throw its complaints. Taking a string pays the meter for one pass over it.
 */
public final class Arguments {
  private static final int MAX_VALUES = 8000;

  private final Machine machine;
  private final @Nullable Object[] values;

  Arguments(Machine machine, @Nullable Object[] values) {
    this.machine = machine;
    this.values = values;
  }

  public Machine machine() {
    return machine;
  }

  public Meter meter() {
    return machine.meter;
  }

  public int count() {
    return values.length;
  }

  /** Nil if it was not given. */
  public @Nullable Object get(int position) {
    return position <= values.length ? values[position - 1] : null;
  }

  /** The arguments from {@code position} on, in an array that must not be changed. */
  public @Nullable Object[] from(int position) {
    return position == 1
        ? values
        : Arrays.copyOfRange(values, Math.min(position - 1, values.length), values.length);
  }

  /** Any value, nil too, but it must have been given. */
  public @Nullable Object any(int position) {
    require(position <= values.length, position, "value expected");
    machine.meter.spendOn(values[position - 1]);
    return values[position - 1];
  }

  public LuaTable table(int position) {
    if (get(position) instanceof LuaTable table) {
      return table;
    }
    throw mistyped(position, "table");
  }

  public LuaFunction function(int position) {
    if (get(position) instanceof LuaFunction function) {
      return function;
    }
    throw mistyped(position, "function");
  }

  public LuaString string(int position) {
    LuaString string = Values.toText(get(position));
    if (string == null) {
      throw mistyped(position, "string");
    }
    machine.meter.spendBytes(string.length());
    return string;
  }

  public LuaString string(int position, LuaString ifNil) {
    return get(position) == null ? ifNil : string(position);
  }

  /** The place among {@code choices} of the word that was given. */
  public int choice(int position, List<String> choices) {
    String word = string(position).beforeZero().toString();
    require(choices.contains(word), position, "invalid option '" + word + "'");
    return choices.indexOf(word);
  }

  public double number(int position) {
    Double number = machine.operators.toNumber(get(position));
    if (number == null) {
      throw mistyped(position, "number");
    }
    return number;
  }

  public long longInteger(int position) {
    return Values.truncate(number(position));
  }

  public long longInteger(int position, long ifNil) {
    return get(position) == null ? ifNil : longInteger(position);
  }

  /** The low 32 bits of the number's whole part. */
  public int integer(int position) {
    return (int) longInteger(position);
  }

  public int integer(int position, int ifNil) {
    return (int) longInteger(position, ifNil);
  }

  public void require(boolean holds, int position, String complaint) {
    if (!holds) {
      throw LuaError.badArgument(position, complaint);
    }
  }

  /** Whether {@code count} results stay within what Lua lets one built-in function handle. */
  public boolean hasRoomFor(long count) {
    return count + values.length <= MAX_VALUES;
  }

  private LuaError mistyped(int position, String expected) {
    String found = position > values.length ? "no value" : Values.typeName(get(position));
    return LuaError.badArgument(position, expected + " expected, got " + found);
  }
}
