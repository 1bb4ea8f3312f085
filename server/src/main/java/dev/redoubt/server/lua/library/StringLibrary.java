package dev.redoubt.server.lua.library;

import dev.redoubt.server.lua.value.Characters;
import dev.redoubt.server.lua.value.Heap;
import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Values;
import dev.redoubt.server.lua.vm.Arguments;
import dev.redoubt.server.lua.vm.Builtin;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** The table {@code string}. */
public final class StringLibrary {
  /** How a binary chunk begins. No binary chunk can be loaded, so the rest would serve nobody. */
  private static final LuaString BINARY_SIGNATURE = LuaString.of("\033LuaQ");

  private StringLibrary() {}

  public static LuaTable create() {
    return new Library()
        .function("len", args -> (double) args.string(1).length())
        .function("sub", StringLibrary::substring)
        .function("byte", StringLibrary::toBytes)
        .function("char", StringLibrary::fromBytes)
        .function("lower", args -> translate(args.string(1), Characters::toLower))
        .function("upper", args -> upper(args.string(1)))
        .function("reverse", args -> reverse(args.string(1)))
        .function("rep", StringLibrary::repeat)
        .function("format", Formatter::format)
        .function("find", Searches::find)
        .function("match", Searches::match)
        .function("gmatch", Searches::matchAll)
        .function("gfind", Searches::matchAll)
        .function("gsub", Searches::substitute)
        .function("dump", StringLibrary::dump)
        .table();
  }

  /** A position that may count from the end, as one from 0 to one past the end. */
  static int fromStart(long position, LuaString string) {
    long absolute = position < 0 ? position + string.length() + 1 : position;
    return Math.clamp(absolute, 0, string.length() + 1);
  }

  static LuaString upper(LuaString string) {
    return translate(string, Characters::toUpper);
  }

  /** Only the part that is read is paid for, since scripts walk long strings a little at a time. */
  static LuaString subject(Arguments args) {
    return args.get(1) instanceof LuaString string ? string : args.string(1);
  }

  private static Object substring(Arguments args) {
    LuaString string = subject(args);
    int from = Math.max(fromStart(args.longInteger(2), string) - 1, 0);
    int to = Math.min(fromStart(args.longInteger(3, -1), string), string.length());
    if (from >= to) {
      return LuaString.EMPTY;
    }
    args.meter().spendBytes(to - from);
    return string.substring(from, to);
  }

  private static Object toBytes(Arguments args) {
    LuaString string = subject(args);
    int first = fromStart(args.longInteger(2, 1), string);
    int from = Math.max(first - 1, 0);
    int to = Math.min(fromStart(args.longInteger(3, first), string), string.length());
    int count = Math.max(to - from, 0);
    if (!args.hasRoomFor(count)) {
      throw LuaError.inCaller("stack overflow (string slice too long)");
    }
    args.meter().spend(count);
    if (count == 1) {
      return Values.box(string.byteAt(from));
    }
    Object[] codes = new Object[count];
    Arrays.setAll(codes, i -> Values.box(string.byteAt(from + i)));
    return codes;
  }

  private static Object fromBytes(Arguments args) {
    byte[] bytes = new byte[args.count()];
    for (int i = 1; i <= bytes.length; i++) {
      int code = args.integer(i);
      args.require(code >= 0 && code <= 0xFF, i, "invalid value");
      bytes[i - 1] = (byte) code;
    }
    return LuaString.wrap(bytes);
  }

  private static LuaString translate(LuaString string, IntUnaryOperator mapping) {
    byte[] bytes = Heap.bytes(string.length());
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) mapping.applyAsInt(string.byteAt(i));
    }
    return LuaString.wrap(bytes);
  }

  private static LuaString reverse(LuaString string) {
    byte[] bytes = Heap.bytes(string.length());
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) string.byteAt(bytes.length - 1 - i);
    }
    return LuaString.wrap(bytes);
  }

  /** Doubles what is filled at each turn. */
  private static Object repeat(Arguments args) {
    LuaString unit = args.string(1);
    byte[] bytes = Heap.bytes((long) unit.length() * Math.max(args.integer(2), 0));
    int filled = Math.min(unit.length(), bytes.length);
    System.arraycopy(unit.bytes(), 0, bytes, 0, filled);
    while (filled < bytes.length) {
      int count = Math.min(filled, bytes.length - filled);
      args.meter().spendBytes(count);
      System.arraycopy(bytes, 0, bytes, filled, count);
      filled += count;
    }
    return LuaString.wrap(bytes);
  }

  private static Object dump(Arguments args) {
    if (args.function(1) instanceof Builtin) {
      throw LuaError.inCaller("unable to dump given function");
    }
    return BINARY_SIGNATURE;
  }
}
