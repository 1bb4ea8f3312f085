package dev.redoubt.server.lua.codec;

import dev.redoubt.server.lua.library.Library;
import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.vm.Arguments;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table {@code cmsgpack}. */
public final class MessagePackLibrary {
  // The first bytes of MessagePack's types. Wider forms of a type follow its narrowest.
  static final int SHORT_MAP = 0x80;
  static final int SHORT_ARRAY = 0x90;
  static final int SHORT_STRING = 0xA0;
  static final int NIL = 0xC0;
  static final int FALSE = 0xC2;
  static final int TRUE = 0xC3;
  static final int FLOAT = 0xCA;
  static final int DOUBLE = 0xCB;
  static final int UNSIGNED_8 = 0xCC;
  static final int SIGNED_8 = 0xD0;
  static final int STRING_8 = 0xD9;
  static final int ARRAY_16 = 0xDC;
  static final int MAP_16 = 0xDE;
  static final int SHORT_NEGATIVE = 0xE0;

  private MessagePackLibrary() {}

  public static LuaTable create() {
    return new Library()
        .text("_NAME", "cmsgpack")
        .text("_VERSION", "lua-cmsgpack 0.4.0")
        .function("pack", MessagePackLibrary::pack)
        .function("unpack", args -> unpack(args, 0, 0))
        .function("unpack_one", args -> unpack(args, 1, args.integer(2, 0)))
        .function("unpack_limit", args -> unpack(args, args.integer(2), args.integer(3, 0)))
        .table();
  }

  private static Object pack(Arguments args) {
    if (args.count() == 0) {
      throw LuaError.inCaller("bad argument #0 to 'pack' (MessagePack pack needs input.)");
    }
    MessagePackWriter writer = new MessagePackWriter(args.meter());
    for (Object value : args.from(1)) {
      writer.write(value, 0);
    }
    return writer.finish();
  }

  /** With a limit or an offset, the first result is the offset to go on from, or -1 at the end. */
  private static Object unpack(Arguments args, int limit, int offset) {
    LuaString data = args.string(1);
    if (offset < 0 || limit < 0) {
      throw LuaError.inCaller(
          "Invalid request to unpack with offset of %s and limit of %s."
              .formatted(offset, data.length()));
    }
    if (offset > data.length()) {
      throw LuaError.inCaller(
          "Start offset %s greater than input length %s.".formatted(offset, data.length()));
    }
    boolean whole = limit == 0 && offset == 0;
    MessagePackReader reader = new MessagePackReader(data, offset, args.meter());
    List<@Nullable Object> values = new ArrayList<>();
    while (reader.offset() < data.length() && (whole || values.size() < limit)) {
      if (!args.hasRoomFor(values.size() + 1L)) {
        throw LuaError.inCaller(
            "stack overflow (too many return values at once;"
                + " use unpack_one or unpack_limit instead.)");
      }
      values.add(reader.read(0));
    }
    if (!whole) {
      values.addFirst(reader.offset() == data.length() ? -1.0 : (double) reader.offset());
    }
    return values.toArray();
  }
}
