package dev.redoubt.server.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.redoubt.bytes.Slice;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyMapTest {
  private static final long SEED = 1;

  @Test
  void agreesWithAnOrderedSet() {
    Random random = new Random(SEED);
    List<Slice> names =
        IntStream.range(0, 300).mapToObj(n -> Slice.constant("x".repeat(n % 90) + n)).toList();
    KeyMap<List<String>> map = new KeyMap<>(ArrayList::new);
    Set<String> expected = new LinkedHashSet<>();
    for (int step = 1; step <= 20_000; step++) {
      int space = random.nextInt(2);
      Slice name = names.get(random.nextInt(names.size()));
      String label = space + " " + name;
      var item = map.find(space, name);
      assertThat(item == null ? null : item.value())
          .as("seed %d, step %d", SEED, step)
          .isEqualTo(expected.contains(label) ? List.of(label) : null);
      if (item == null) {
        map.findOrAdd(space, name).value().add(label);
        expected.add(label);
      } else {
        item.value().clear();
        map.remove(item);
        expected.remove(label);
      }
      if (step % 5000 == 0) {
        assertThat(Iterables.transform(map.items(), it -> it.space() + " " + it.name()))
            .containsExactlyElementsOf(expected);
        assertThat(map.size()).isEqualTo(expected.size());
        map.clear();
        expected.clear();
      }
    }
  }
}
