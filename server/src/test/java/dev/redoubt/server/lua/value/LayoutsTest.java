package dev.redoubt.server.lua.value;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LayoutsTest {
  private static final long SEED = 1;

  @Test
  void aCopiedTableHasTheOrderOfOneThatGrewAndGoesOnGrowingAlike() {
    Random random = new Random(SEED);
    Layouts layouts = new Layouts();
    List<Object> values = new ArrayList<>(List.of("of an outer record"));
    for (int record = 0; record < 3000; record++) {
      // Some kinds of record are common and others rare, and some have a key twice.
      Random kind = new Random(random.nextInt(random.nextBoolean() ? 5 : 1000));
      LuaTable grown = new LuaTable();
      Layouts.Layout layout = layouts.empty();
      for (int keys = kind.nextInt(20); keys > 0; keys--) {
        LuaString text = LuaString.of("'key" + kind.nextInt(40) + "'");
        layout = requireNonNull(layout.followedBy(text, 1, text.length() - 1));
        values.add(random.nextDouble());
        grown.put(text.substring(1, text.length() - 1), values.getLast());
      }
      LuaTable made = layout.takeTable(values);
      for (int more = random.nextInt(3); more > 0; more--) {
        LuaString key = LuaString.of("key" + random.nextInt(80));
        made.put(key, true);
        grown.put(key, true);
      }
      assertThat(entries(made)).as("seed %d, record %d", SEED, record).isEqualTo(entries(grown));
      assertThat(values).hasSize(1);
    }
  }

  private static List<String> entries(LuaTable table) {
    List<String> entries = new ArrayList<>();
    for (int at = table.first(); at != LuaTable.NO_POSITION; at = table.after(at)) {
      entries.add(table.keyAt(at) + "=" + table.valueAt(at));
    }
    return entries;
  }
}
