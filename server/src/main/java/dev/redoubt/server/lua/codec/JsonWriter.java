package dev.redoubt.server.lua.codec;

import dev.redoubt.server.lua.value.Buffer;
import dev.redoubt.server.lua.value.Characters;
import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Meter;
import dev.redoubt.server.lua.value.NumberFormat;
import dev.redoubt.server.lua.value.Values;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Writes a value as JSON. */
final class JsonWriter {
  private static final int NOT_AN_ARRAY = -1;

  /** By byte; null for one that stands for itself. */
  private static final @Nullable String[] ESCAPES = new String[256];

  static {
    for (int c = 0; c < ESCAPES.length; c++) {
      int known = JsonLibrary.ESCAPED.indexOf(c);
      if (known >= 0) {
        ESCAPES[c] = "\\" + JsonLibrary.ESCAPE_LETTERS.charAt(known);
      } else if (Characters.isControl(c)) {
        ESCAPES[c] = "\\u" + HexFormat.of().toHexDigits((char) c);
      }
    }
  }

  private final JsonLibrary settings;
  private final Meter meter;
  private final Buffer out;

  JsonWriter(JsonLibrary settings, Meter meter) {
    this.settings = settings;
    this.meter = meter;
    this.out = new Buffer(meter);
  }

  LuaString document(@Nullable Object value) {
    write(value, 0);
    return out.build();
  }

  private void write(@Nullable Object value, int depth) {
    meter.spend(1);
    if (value instanceof LuaString string) {
      string(string);
    } else if (value instanceof Double number) {
      number(number);
    } else if (value instanceof LuaTable table) {
      table(table, depth + 1);
    } else if (value == null || value instanceof Boolean) {
      out.put(String.valueOf(value));
    } else if (value.equals(JsonLibrary.NULL)) {
      out.put("null");
    } else {
      throw refusal(value, "type not supported");
    }
  }

  private void string(LuaString string) {
    meter.spendBytes(string.length());
    out.put('"');
    int copied = 0;
    for (int i = 0; i < string.length(); i++) {
      String escape = ESCAPES[string.byteAt(i)];
      if (escape != null) {
        out.put(string, copied, i).put(escape);
        copied = i + 1;
      }
    }
    out.put(string, copied, string.length()).put('"');
  }

  private void number(double number) {
    int invalid = settings.encodeInvalidNumbers.value;
    if (Double.isFinite(number) || invalid == JsonLibrary.ON) {
      out.put(
          NumberFormat.spell(Double.isNaN(number) ? Double.NaN : number, settings.precision.value));
    } else if (invalid == JsonLibrary.OFF) {
      throw refusal(number, "must not be NaN or Inf");
    } else {
      out.put("null");
    }
  }

  private void table(LuaTable table, int depth) {
    if (JsonLibrary.isTooDeep(depth, settings.encodeDepth)) {
      throw LuaError.inCaller("Cannot serialise, excessive nesting (" + depth + ")");
    }
    long length = arrayLength(table);
    if (length == NOT_AN_ARRAY) {
      object(table, depth);
      return;
    }
    out.put('[');
    for (int i = 0; i < length; i++) {
      if (i > 0) {
        out.put(',');
      }
      write(table.element(i + 1), depth);
    }
    out.put(']');
  }

  private long arrayLength(LuaTable table) {
    LuaTable metatable = table.metatable();
    if (metatable != null && Values.isTrue(metatable.field(JsonLibrary.IS_ARRAY))) {
      return table.length();
    }
    int first = table.first();
    if (first != LuaTable.NO_POSITION && table.keyAt(first) instanceof LuaString) {
      meter.spend(table.capacity());
      return NOT_AN_ARRAY;
    }
    TableShape shape = TableShape.of(table, meter);
    long length = shape.greatestIndex();
    long ratio = settings.sparseRatio.value;
    boolean isSparse =
        ratio > 0 && length > ratio * shape.entries() && length > settings.sparseSafeLength.value;
    if (isSparse && settings.convertSparse.value == JsonLibrary.OFF) {
      throw refusal(table, "excessively sparse array");
    }
    return isSparse || length <= 0 ? NOT_AN_ARRAY : length;
  }

  private void object(LuaTable table, int depth) {
    out.put('{');
    int first = table.first();
    for (int at = first; at != LuaTable.NO_POSITION; at = table.after(at)) {
      if (at != first) {
        out.put(',');
      }
      key(table.keyAt(at));
      write(table.valueAt(at), depth);
    }
    out.put('}');
  }

  private void key(Object key) {
    if (key instanceof LuaString string) {
      string(string);
    } else if (key instanceof Double number) {
      out.put('"');
      number(number);
      out.put('"');
    } else {
      throw refusal(key, "table key must be a number or string");
    }
    out.put(':');
  }

  private static LuaError refusal(Object value, String reason) {
    return LuaError.inCaller("Cannot serialise " + Values.typeName(value) + ": " + reason);
  }
}
