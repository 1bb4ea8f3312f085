package dev.redoubt.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class GlobTest {
  private record Element(String glob, String regex) {}

  private static final List<Element> ELEMENTS =
      List.of(
          new Element("a", "a"),
          new Element("b", "b"),
          new Element("]", "\\]"),
          new Element("*", ".*"),
          new Element("*", ".*"),
          new Element("?", "."),
          new Element("\\*", "\\*"),
          new Element("[a*]", "[a*]"),
          new Element("[^a]", "[^a]"));

  @Test
  void matchesAsARegularExpressionDoes() {
    for (int seed = 0; seed < 20_000; seed++) {
      Random random = new Random(seed);
      var glob = new StringBuilder();
      var regex = new StringBuilder();
      for (int left = random.nextInt(6); left > 0; left--) {
        Element element = ELEMENTS.get(random.nextInt(ELEMENTS.size()));
        glob.append(element.glob);
        regex.append(element.regex);
      }
      if (random.nextInt(9) == 0) {
        glob.append("[ab");
        regex.append("[ab]");
      }
      var text = new StringBuilder();
      random.ints(random.nextInt(8), 0, 6).forEach(i -> text.append("aabb*]".charAt(i)));
      Slice pattern = Slice.constant(glob.toString());
      Slice bytes = Slice.constant(text.toString());

      assertThat(Glob.matches(pattern, bytes))
          .as("%s against %s", glob, text)
          .isEqualTo(text.toString().matches(regex.toString()))
          .isEqualTo(new Glob(pattern).matches(bytes));
    }
  }
}
