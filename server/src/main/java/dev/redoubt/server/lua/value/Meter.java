package dev.redoubt.server.lua.value;

import org.jspecify.annotations.Nullable;

/**
 * Counts work, and every so often checks the heap and lets the host look in. Whatever loops or
 * allocates in proportion to a script's input spends here; a unit is about one step of a script.
 */
public final class Meter {
  private static final int UNITS_BETWEEN_CHECKS = 16 * 1024;
  private static final int BYTES_PER_UNIT = 16;

  private final Runnable watchdog;
  private long unitsLeft = UNITS_BETWEEN_CHECKS;

  /** The watchdog stops a script by throwing anything but a {@link LuaError}. */
  public Meter(Runnable watchdog) {
    this.watchdog = watchdog;
  }

  public void spend(long units) {
    unitsLeft -= units;
    if (unitsLeft < 0) {
      check();
    }
  }

  public void spendBytes(long bytes) {
    spend(1 + bytes / BYTES_PER_UNIT);
  }

  /** Pays for reading through {@code value}, if it is a string. */
  public void spendOn(@Nullable Object value) {
    if (value instanceof LuaString string) {
      spendBytes(string.length());
    }
  }

  private void check() {
    unitsLeft = UNITS_BETWEEN_CHECKS;
    watchdog.run();
    Heap.check(0);
  }
}
