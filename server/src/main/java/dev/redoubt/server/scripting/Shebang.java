package dev.redoubt.server.scripting;

import com.google.common.primitives.Bytes;
import dev.redoubt.protocol.config.Words;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.Numerals;
import java.util.List;

/** Source text whose first line is like {@code #!lua name=value...}. */
record Shebang(String engine, List<String> options, LuaString code) {
  static final String MARK = "#!";

  static boolean begins(LuaString source) {
    return Numerals.hasWord(source, 0, MARK);
  }

  /** The code keeps the line break, so that its lines keep their numbers. */
  static Shebang parse(LuaString source, String ifUnended, String ifMisquoted) {
    int end = Bytes.indexOf(source.bytes(), (byte) '\n');
    if (end < 0) {
      throw new CommandException(ifUnended);
    }
    List<String> words;
    try {
      words =
          Words.split(source.substring(0, end).bytes()).stream()
              .map(word -> LuaString.wrap(word).toString())
              .toList();
    } catch (IllegalArgumentException e) {
      throw new CommandException(ifMisquoted);
    }
    return new Shebang(
        words.getFirst().substring(MARK.length()),
        words.subList(1, words.size()),
        source.substring(end, source.length()));
  }
}
