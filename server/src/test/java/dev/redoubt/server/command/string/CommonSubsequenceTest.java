package dev.redoubt.server.command.string;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class CommonSubsequenceTest {
  @Test
  void isAsLongAsThePlainTableSays() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      String first = text(random);
      String second = text(random);
      int length = 0;
      for (var match : CommonSubsequence.of(slice(first), slice(second))) {
        assertThat(first.regionMatches(match.first(), second, match.second(), match.length()))
            .as("seed %d", seed)
            .isTrue();
        length += match.length();
      }
      assertThat(length).as("seed %d", seed).isEqualTo(plainLength(first, second));
    }
  }

  private static String text(Random random) {
    return random
        .ints(random.nextInt(300), 'a', 'b' + random.nextInt(90))
        .mapToObj(Character::toString)
        .collect(joining());
  }

  private static int plainLength(String first, String second) {
    int[][] table = new int[first.length() + 1][second.length() + 1];
    for (int i = 0; i < first.length(); i++) {
      for (int j = 0; j < second.length(); j++) {
        table[i + 1][j + 1] =
            first.charAt(i) == second.charAt(j)
                ? table[i][j] + 1
                : Math.max(table[i][j + 1], table[i + 1][j]);
      }
    }
    return table[first.length()][second.length()];
  }
}
