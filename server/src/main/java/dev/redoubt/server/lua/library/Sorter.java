package dev.redoubt.server.lua.library;

import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Values;
import dev.redoubt.server.lua.vm.Arguments;
import dev.redoubt.server.lua.vm.LuaFunction;
import dev.redoubt.server.lua.vm.Machine;
import dev.redoubt.server.lua.vm.Site;
import org.jspecify.annotations.Nullable;

/**
 * {@code table.sort}: Sedgewick's median-of-three quicksort. It is not stable, but it leaves ties
 * in the order in which Redis leaves them, which a merge sort would not.
 */
final class Sorter {
  private final Machine machine;
  private final LuaTable table;
  private final @Nullable LuaFunction order;

  private Sorter(Arguments args) {
    this.machine = args.machine();
    this.table = args.table(1);
    this.order = args.get(2) == null ? null : args.function(2);
  }

  static Object sort(Arguments args) {
    new Sorter(args).sortRange(1, args.table(1).length());
    return Values.NONE;
  }

  /** Recurses only into the smaller side, so the depth is logarithmic. */
  private void sortRange(int first, int last) {
    int low = first;
    int high = last;
    while (low < high) {
      int middle = (low + high) >>> 1;
      putInOrder(low, high);
      if (middle > low && !putInOrder(low, middle)) {
        putInOrder(middle, high);
      }
      if (high - low <= 2) {
        return;
      }
      int pivot = partition(low, middle, high);
      if (pivot - low < high - pivot) {
        sortRange(low, pivot - 1);
        low = pivot + 1;
      } else {
        sortRange(pivot + 1, high);
        high = pivot - 1;
      }
    }
  }

  /** The two ends stop the scans, unless the order contradicts itself. */
  private int partition(int low, int middle, int high) {
    Object pivot = table.element(middle);
    swap(middle, high - 1);
    int up = low;
    int down = high - 1;
    while (true) {
      while (isLess(table.element(++up), pivot)) {
        requireConsistent(up <= high);
      }
      while (isLess(pivot, table.element(--down))) {
        requireConsistent(down >= low);
      }
      if (down < up) {
        swap(high - 1, up);
        return up;
      }
      swap(up, down);
    }
  }

  /** True if they had to be swapped. */
  private boolean putInOrder(int first, int second) {
    boolean reversed = isLess(table.element(second), table.element(first));
    if (reversed) {
      swap(first, second);
    }
    return reversed;
  }

  private boolean isLess(@Nullable Object left, @Nullable Object right) {
    machine.meter().spend(1);
    return order == null
        ? machine.operators().less(Site.BUILTIN, left, right, false)
        : Values.isTrue(Values.first(machine.call(order, left, right)));
  }

  private void swap(int first, int second) {
    Object moved = table.element(first);
    table.setElement(first, table.element(second));
    table.setElement(second, moved);
  }

  private static void requireConsistent(boolean holds) {
    if (!holds) {
      throw LuaError.inCaller("invalid order function for sorting");
    }
  }
}
