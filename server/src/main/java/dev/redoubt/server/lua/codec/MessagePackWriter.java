package dev.redoubt.server.lua.codec;

import dev.redoubt.server.lua.value.Buffer;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Meter;
import dev.redoubt.server.lua.value.Values;
import org.jspecify.annotations.Nullable;

/** Writes values as MessagePack, each in its shortest form. What has no form becomes nil. */
final class MessagePackWriter {
  /** Deeper tables become nil, which also ends cycles. */
  private static final int MAX_DEPTH = 16;

  private static final int SHORT_COLLECTIONS = 16;
  private static final int SHORT_STRINGS = 32;
  private static final int MIN_SHORT_INTEGER = -32;

  private final Meter meter;
  private final Buffer out;

  MessagePackWriter(Meter meter) {
    this.meter = meter;
    this.out = new Buffer(meter);
  }

  LuaString finish() {
    return out.build();
  }

  void write(@Nullable Object value, int depth) {
    switch (value) {
      case LuaString string -> {
        header(
            string.length(),
            MessagePackLibrary.SHORT_STRING,
            SHORT_STRINGS,
            MessagePackLibrary.STRING_8,
            1);
        out.put(string);
      }
      case Double number -> number(number);
      case Boolean flag -> out.put(flag ? MessagePackLibrary.TRUE : MessagePackLibrary.FALSE);
      case LuaTable table when depth < MAX_DEPTH -> table(table, depth + 1);
      case null, default -> out.put(MessagePackLibrary.NIL);
    }
  }

  private void number(double number) {
    long whole = Values.truncate(number);
    if (whole != number) {
      boolean isFloat = (float) number == number;
      int size = isFloat ? Float.BYTES : Double.BYTES;
      out.put(isFloat ? MessagePackLibrary.FLOAT : MessagePackLibrary.DOUBLE)
          .putInteger(Binary.bitsOf(number, size), size, true);
    } else if (whole >= MIN_SHORT_INTEGER && whole <= Byte.MAX_VALUE) {
      out.put((int) whole);
    } else {
      narrowest(whole, whole < 0 ? MessagePackLibrary.SIGNED_8 : MessagePackLibrary.UNSIGNED_8, 1);
    }
  }

  /** A table is an array if its keys are exactly 1 to some number. */
  private void table(LuaTable table, int depth) {
    TableShape shape = TableShape.of(table, meter);
    if (shape.greatestIndex() == shape.entries()) {
      header(
          shape.entries(),
          MessagePackLibrary.SHORT_ARRAY,
          SHORT_COLLECTIONS,
          MessagePackLibrary.ARRAY_16,
          2);
      for (int i = 1; i <= shape.entries(); i++) {
        write(table.element(i), depth);
      }
      return;
    }
    header(
        shape.entries(),
        MessagePackLibrary.SHORT_MAP,
        SHORT_COLLECTIONS,
        MessagePackLibrary.MAP_16,
        2);
    for (int at = table.first(); at != LuaTable.NO_POSITION; at = table.after(at)) {
      write(table.keyAt(at), depth);
      write(table.valueAt(at), depth);
    }
  }

  private void header(int length, int shortType, int shortLengths, int type, int size) {
    if (length < shortLengths) {
      out.put(shortType | length);
    } else {
      narrowest(length, type, size);
    }
  }

  /** Uses {@code type}, which has {@code size} bytes, or the first wider form that fits. */
  private void narrowest(long value, int type, int size) {
    boolean fits =
        size == Long.BYTES
            || (value < 0
                ? Binary.signed(value, size) == value
                : value >>> (Byte.SIZE * size) == 0);
    if (fits) {
      out.put(type).putInteger(value, size, true);
    } else {
      narrowest(value, type + 1, 2 * size);
    }
  }
}
