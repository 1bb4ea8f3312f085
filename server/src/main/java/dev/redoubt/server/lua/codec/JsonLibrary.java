package dev.redoubt.server.lua.codec;

import dev.redoubt.server.lua.library.Library;
import dev.redoubt.server.lua.value.Layouts;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.NumberFormat;
import dev.redoubt.server.lua.value.Reference;
import dev.redoubt.server.lua.vm.Arguments;
import dev.redoubt.server.lua.vm.Builtin;
import java.util.Arrays;
import java.util.List;

/** The table {@code cjson}, with the settings that its functions change. */
public final class JsonLibrary {
  /** JSON's null, which unlike nil can be kept in a table. */
  static final Reference NULL =
      new Reference() {
        @Override
        public String typeName() {
          return "userdata";
        }

        @Override
        public String describe() {
          return "userdata: (nil)";
        }
      };

  /** In a metatable, makes even an empty table an array. */
  static final LuaString IS_ARRAY = LuaString.name("__is_cjson_array");

  /** The letters that follow a backslash, and the characters that they stand for. */
  static final String ESCAPE_LETTERS = "\"\\/bfnrt";

  static final String ESCAPED = "\"\\/\b\f\n\r\t";

  static final int OFF = 0;
  static final int ON = 1;

  /** No setting can raise it, since each level takes Java stack. */
  private static final int MAX_DEPTH = 1000;

  private static final List<String> SWITCH = List.of("off", "on");

  final Layouts layouts = new Layouts();

  final Option convertSparse = new Option(OFF, SWITCH);
  final Option sparseRatio = new Option(2, 0, Integer.MAX_VALUE);
  final Option sparseSafeLength = new Option(10, 0, Integer.MAX_VALUE);
  final Option encodeDepth = new Option(MAX_DEPTH, 1, Integer.MAX_VALUE);
  final Option decodeDepth = new Option(MAX_DEPTH, 1, Integer.MAX_VALUE);
  final Option precision = new Option(NumberFormat.DIGITS, 1, NumberFormat.DIGITS);
  final Option encodeInvalidNumbers = new Option(OFF, List.of("off", "on", "null"));
  final Option decodeInvalidNumbers = new Option(ON, SWITCH);
  final Option markArrays = new Option(OFF, SWITCH);

  private JsonLibrary() {}

  public static LuaTable create() {
    JsonLibrary settings = new JsonLibrary();
    return new Library()
        .text("_NAME", "cjson")
        .text("_VERSION", "2.1.0")
        .value("null", NULL)
        .function("new", _ -> create())
        .function("encode", settings::encode)
        .function("decode", settings::decode)
        .function(
            "encode_sparse_array",
            accessor(settings.convertSparse, settings.sparseRatio, settings.sparseSafeLength))
        .function("encode_max_depth", accessor(settings.encodeDepth))
        .function("decode_max_depth", accessor(settings.decodeDepth))
        .function("encode_number_precision", accessor(settings.precision))
        .function("encode_keep_buffer", accessor(new Option(ON, SWITCH)))
        .function("encode_invalid_numbers", accessor(settings.encodeInvalidNumbers))
        .function("decode_invalid_numbers", accessor(settings.decodeInvalidNumbers))
        .function("decode_array_with_array_mt", accessor(settings.markArrays))
        .table();
  }

  static boolean isTooDeep(int depth, Option limit) {
    return depth > Math.min(limit.value, MAX_DEPTH);
  }

  private Object encode(Arguments args) {
    args.require(args.count() == 1, 1, "expected 1 argument");
    return new JsonWriter(this, args.meter()).document(args.get(1));
  }

  private Object decode(Arguments args) {
    args.require(args.count() == 1, 1, "expected 1 argument");
    return new JsonReader(this, args.string(1), args.meter()).document();
  }

  /** A function that sets the options it is given values for, and returns them all. */
  private static Builtin.Body accessor(Option... options) {
    return args -> {
      args.require(args.count() <= options.length, options.length + 1, "found too many arguments");
      Object[] values = new Object[options.length];
      Arrays.setAll(values, i -> options[i].update(args, i + 1));
      return values;
    };
  }

  /** An integer within bounds, or the place of one of some words. */
  static final class Option {
    private final List<String> words;
    private final int min;
    private final int max;
    int value;

    Option(int value, int min, int max) {
      this(value, min, max, List.of());
    }

    Option(int value, List<String> words) {
      this(value, 0, words.size() - 1, words);
    }

    private Option(int value, int min, int max, List<String> words) {
      this.value = value;
      this.min = min;
      this.max = max;
      this.words = words;
    }

    private Object update(Arguments args, int position) {
      if (words.isEmpty()) {
        int wanted = args.integer(position, value);
        args.require(
            wanted >= min && wanted <= max, 1, "expected integer between " + min + " and " + max);
        value = wanted;
        return (double) value;
      }
      if (args.get(position) instanceof Boolean flag) {
        value = flag ? ON : OFF;
      } else if (args.get(position) != null) {
        value = args.choice(position, words);
      }
      return value > ON ? LuaString.of(words.get(value)) : (Object) (value == ON);
    }
  }
}
