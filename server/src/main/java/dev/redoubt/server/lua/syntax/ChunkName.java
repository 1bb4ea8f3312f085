package dev.redoubt.server.lua.syntax;

import dev.redoubt.server.lua.value.LuaError;

/**
 * What messages call a piece of source. A name that begins with {@code @} or {@code =} is shown
 * without that mark; any other is taken for the source itself and quoted.
 */
public record ChunkName(String given) {
  private static final int RUN_TIME_WIDTH = 59;
  private static final int SYNTAX_WIDTH = 79;
  private static final int QUOTING_WIDTH = 16;
  private static final int PATH_MARGIN = 7;

  /** The start of a run-time error's message. */
  public String position(int line) {
    return shortened(RUN_TIME_WIDTH) + ":" + line + ": ";
  }

  public LuaError syntaxError(int line, String message) {
    return LuaError.plain(shortened(SYNTAX_WIDTH) + ":" + line + ": " + message);
  }

  private String shortened(int width) {
    if (given.startsWith("=")) {
      return given.substring(1, Math.min(given.length(), 1 + width));
    }
    if (given.startsWith("@")) {
      int start = given.length() - (width - PATH_MARGIN);
      return start > 1 ? "..." + given.substring(start) : given.substring(1);
    }
    String start = given.substring(0, Math.min(given.length(), width - QUOTING_WIDTH));
    String shown = start.lines().findFirst().orElse("");
    return "[string \"" + shown + (shown.length() < given.length() ? "...\"]" : "\"]");
  }
}
