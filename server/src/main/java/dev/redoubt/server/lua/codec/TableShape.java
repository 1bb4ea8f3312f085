package dev.redoubt.server.lua.codec;

import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Meter;

/**
 * What decides whether a table is encoded as an array.
 *
 * @param greatestIndex -1 if some key is not a positive integer
 */
record TableShape(int entries, long greatestIndex) {
  static TableShape of(LuaTable table, Meter meter) {
    meter.spend(table.capacity());
    int entries = 0;
    long greatest = 0;
    for (int at = table.first(); at != LuaTable.NO_POSITION; at = table.after(at)) {
      entries++;
      greatest =
          greatest >= 0
                  && table.keyAt(at) instanceof Double key
                  && key >= 1
                  && key == key.intValue()
              ? Math.max(greatest, key.intValue())
              : -1;
    }
    return new TableShape(entries, greatest);
  }
}
