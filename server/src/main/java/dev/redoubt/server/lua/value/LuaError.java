package dev.redoubt.server.lua.value;

import org.jspecify.annotations.Nullable;

/**
 * An error that {@code pcall} can catch. A built-in function does not know where it was called or
 * under what name, so it throws the bare complaint and the machine completes it.
 */
public final class LuaError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient @Nullable Object value;
  private final int level;
  private final int argument;

  private LuaError(@Nullable Object value, int level, int argument) {
    super(null, null, false, false);
    this.value = value;
    this.level = level;
    this.argument = argument;
  }

  /** Raises {@code value} as it is. */
  public static LuaError of(@Nullable Object value) {
    return new LuaError(value, 0, 0);
  }

  /** A message that gets no position. */
  public static LuaError plain(String message) {
    return of(LuaString.of(message));
  }

  /** A message that gets the position of the built-in function's caller. */
  public static LuaError inCaller(String message) {
    return atLevel(1, LuaString.of(message));
  }

  /** A message that gets the position of the function {@code level} calls up. */
  public static LuaError atLevel(int level, LuaString message) {
    return new LuaError(message, level, 0);
  }

  public static LuaError badArgument(int position, String complaint) {
    return new LuaError(LuaString.of(complaint), 1, position);
  }

  public @Nullable Object value() {
    return value;
  }

  /** Whose position is still to be added; 0 or less when the error is complete. */
  public int level() {
    return level;
  }

  /** The argument that is complained of, or 0. */
  public int argument() {
    return argument;
  }

  @Override
  public String getMessage() {
    return String.valueOf(value);
  }
}
