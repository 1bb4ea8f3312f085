package dev.redoubt.server.lua.codec;

import dev.redoubt.server.lua.library.Library;
import dev.redoubt.server.lua.value.Buffer;
import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Numerals;
import dev.redoubt.server.lua.value.Values;
import dev.redoubt.server.lua.vm.Arguments;
import java.util.ArrayList;
import java.util.List;

/** The table {@code struct}: packs values into binary records and back. */
public final class StructLibrary {
  private StructLibrary() {}

  public static LuaTable create() {
    return new Library()
        .function("pack", StructLibrary::pack)
        .function("unpack", StructLibrary::unpack)
        .function("size", StructLibrary::size)
        .table();
  }

  private static Object pack(Arguments args) {
    StructFormat field = new StructFormat(args, false);
    Buffer out = new Buffer(args.meter());
    int argument = 1;
    while (field.next()) {
      out.repeat(0, field.paddingAt(out.length()));
      switch (field.kind) {
        case PADDING -> out.put(0);
        case SIGNED, UNSIGNED ->
            putInteger(out, field, Values.truncateUnsigned(args.number(++argument)));
        case REAL -> putInteger(out, field, Binary.bitsOf(args.number(++argument), field.size));
        case ZERO_ENDED -> out.put(args.string(++argument)).put(0);
        case CHARACTERS -> {
          LuaString text = args.string(++argument);
          args.require(text.length() >= field.size, argument + 1, "string too short");
          out.put(text, 0, field.size == 0 ? text.length() : field.size);
        }
      }
    }
    return out.build();
  }

  /** Bytes beyond the eighth are zero. */
  private static void putInteger(Buffer out, StructFormat field, long value) {
    int excess = field.size - Long.BYTES;
    out.repeat(0, field.bigEndian ? excess : 0)
        .putInteger(value, Math.min(field.size, Long.BYTES), field.bigEndian)
        .repeat(0, field.bigEndian ? 0 : excess);
  }

  /** The values, and then the position after them. */
  private static Object unpack(Arguments args) {
    StructFormat field = new StructFormat(args, false);
    LuaString data = args.string(2);
    long offset = args.longInteger(3, 1) - 1;
    args.require(offset != -1, 3, "offset must be 1 or greater");
    List<Object> values = new ArrayList<>();
    while (field.next()) {
      offset += offset < 0 ? 0 : field.paddingAt(offset);
      requireData(args, data, offset, field.size);
      if (!args.hasRoomFor(values.size() + 2L)) {
        throw LuaError.inCaller("stack overflow (too many results)");
      }
      offset += readField(args, field, data, (int) offset, values);
    }
    values.add(offset + 1.0);
    return values.toArray();
  }

  /** Returns how many bytes the field took. */
  private static int readField(
      Arguments args, StructFormat field, LuaString data, int offset, List<Object> values) {
    int size = field.size;
    long bits =
        field.kind == StructFormat.Kind.CHARACTERS
            ? 0
            : Binary.read(data, offset, size, field.bigEndian);
    switch (field.kind) {
      case PADDING -> {}
      case SIGNED -> values.add((double) Binary.signed(bits, size));
      case UNSIGNED -> values.add(Numerals.unsigned(bits));
      case REAL -> values.add(Binary.realOf(bits, size));
      case CHARACTERS -> {
        long length = size > 0 ? size : takeLength(values);
        requireData(args, data, offset, length);
        size = (int) length;
        values.add(data.substring(offset, offset + size));
      }
      case ZERO_ENDED -> {
        size = lengthWithZero(data, offset);
        values.add(data.substring(offset, offset + size - 1));
      }
    }
    return size;
  }

  private static long takeLength(List<Object> values) {
    Double length = values.isEmpty() ? null : Values.toNumber(values.removeLast());
    if (length == null) {
      throw LuaError.inCaller("format 'c0' needs a previous size");
    }
    return Values.truncate(length);
  }

  private static int lengthWithZero(LuaString data, int offset) {
    for (int at = offset; at < data.length(); at++) {
      if (data.byteAt(at) == 0) {
        return at + 1 - offset;
      }
    }
    throw LuaError.inCaller("unfinished string in data");
  }

  private static void requireData(Arguments args, LuaString data, long offset, long size) {
    args.require(
        offset >= 0 && size >= 0 && size <= data.length() - offset, 2, "data string too short");
  }

  private static Object size(Arguments args) {
    StructFormat field = new StructFormat(args, true);
    long size = 0;
    while (field.next()) {
      args.require(field.kind != StructFormat.Kind.ZERO_ENDED, 1, "option 's' has no fixed size");
      args.require(
          field.kind != StructFormat.Kind.CHARACTERS || field.size > 0,
          1,
          "option 'c0' has no fixed size");
      size += (long) field.paddingAt(size) + field.size;
    }
    return (double) size;
  }
}
