package dev.redoubt.server.lua.value;

import org.jspecify.annotations.Nullable;

/**
 * Keeps scripts from exhausting the Java heap, which would end the process.
 *
 * <p>Nothing tracks what a script holds. Instead the heap itself is looked at before every large
 * allocation and, through the {@link Meter}, after every few small ones. When it seems too full it
 * is collected, and if it still is, the script gets an error. The gap between the two marks keeps a
 * script that lives near the limit from collecting all the time.
 */
public final class Heap {
  private static final Runtime RUNTIME = Runtime.getRuntime();

  /** The most that may be alive while a script runs. */
  public static final long LIMIT_BYTES = RUNTIME.maxMemory() / 5 * 2;

  /** Below the two thirds that the old generation has, where a large array must fit. */
  private static final long COLLECT_AT_BYTES = RUNTIME.maxMemory() / 5 * 3;

  private static final int LARGE_BYTES = 64 * 1024;
  private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 16;

  private Heap() {}

  public static byte[] bytes(long length) {
    reserve(length);
    return new byte[(int) length];
  }

  public static @Nullable Object[] values(long length) {
    reserve(length * Long.BYTES);
    return new Object[(int) length];
  }

  /** Throws unless {@code bytes} more can be allocated in one piece. */
  public static void reserve(long bytes) {
    if (bytes >= LARGE_BYTES) {
      check(bytes);
    }
  }

  public static long usedBytes() {
    return RUNTIME.totalMemory() - RUNTIME.freeMemory();
  }

  public static LuaError exhausted() {
    return LuaError.plain("not enough memory");
  }

  static void check(long wantedBytes) {
    if (wantedBytes > Math.min(LIMIT_BYTES, MAX_ARRAY_LENGTH)) {
      throw exhausted();
    }
    if (usedBytes() + wantedBytes > COLLECT_AT_BYTES) {
      RUNTIME.gc();
      if (usedBytes() + wantedBytes > LIMIT_BYTES) {
        throw exhausted();
      }
    }
  }
}
