package dev.redoubt.server.lua.codec;

import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Meter;
import org.jspecify.annotations.Nullable;

/** Reads MessagePack, but for its binary and extension types, which Redis refuses too. */
final class MessagePackReader {
  private static final int MAX_DEPTH = 1000;

  private final LuaString data;
  private final Meter meter;
  private int offset;

  MessagePackReader(LuaString data, int offset, Meter meter) {
    this.data = data;
    this.offset = offset;
    this.meter = meter;
  }

  int offset() {
    return offset;
  }

  @Nullable Object read(int depth) {
    meter.spend(1);
    int type = data.byteAt(take(1));
    if (type < MessagePackLibrary.SHORT_MAP || type >= MessagePackLibrary.SHORT_NEGATIVE) {
      return (double) (byte) type;
    }
    if (type < MessagePackLibrary.SHORT_ARRAY) {
      return map(type - MessagePackLibrary.SHORT_MAP, depth + 1);
    }
    if (type < MessagePackLibrary.SHORT_STRING) {
      return array(type - MessagePackLibrary.SHORT_ARRAY, depth + 1);
    }
    if (type < MessagePackLibrary.NIL) {
      return string(type - MessagePackLibrary.SHORT_STRING);
    }
    if (type >= MessagePackLibrary.MAP_16) {
      return map(unsigned(2 << (type - MessagePackLibrary.MAP_16)), depth + 1);
    }
    if (type >= MessagePackLibrary.ARRAY_16) {
      return array(unsigned(2 << (type - MessagePackLibrary.ARRAY_16)), depth + 1);
    }
    return type >= MessagePackLibrary.STRING_8
        ? string(unsigned(1 << (type - MessagePackLibrary.STRING_8)))
        : scalar(type);
  }

  private @Nullable Object scalar(int type) {
    int form = type - MessagePackLibrary.UNSIGNED_8;
    if (form >= 0 && form < 8) {
      int size = 1 << (form % 4);
      long bits = unsigned(size);
      return (double) (type < MessagePackLibrary.SIGNED_8 ? bits : Binary.signed(bits, size));
    }
    return switch (type) {
      case MessagePackLibrary.NIL -> null;
      case MessagePackLibrary.FALSE -> false;
      case MessagePackLibrary.TRUE -> true;
      case MessagePackLibrary.FLOAT -> Binary.realOf(unsigned(Float.BYTES), Float.BYTES);
      case MessagePackLibrary.DOUBLE -> Binary.realOf(unsigned(Double.BYTES), Double.BYTES);
      default -> throw LuaError.inCaller("Bad data format in input.");
    };
  }

  private LuaString string(long length) {
    int start = take(length);
    return data.substring(start, offset);
  }

  private LuaTable array(long length, int depth) {
    LuaTable table = nested(depth, "array");
    for (int i = 1; i <= length; i++) {
      table.setElement(i, read(depth));
    }
    return table;
  }

  private LuaTable map(long pairs, int depth) {
    LuaTable table = nested(depth, "hash");
    for (long i = 0; i < pairs; i++) {
      table.set(read(depth), read(depth));
    }
    return table;
  }

  private static LuaTable nested(int depth, String kind) {
    if (depth > MAX_DEPTH) {
      throw LuaError.inCaller("stack overflow (in function mp_decode_to_lua_" + kind + ")");
    }
    return new LuaTable();
  }

  private long unsigned(int size) {
    return Binary.read(data, take(size), size, true);
  }

  /** Returns where those bytes begin. */
  private int take(long bytes) {
    if (bytes > data.length() - offset) {
      throw LuaError.inCaller("Missing bytes in input.");
    }
    int start = offset;
    offset += (int) bytes;
    return start;
  }
}
