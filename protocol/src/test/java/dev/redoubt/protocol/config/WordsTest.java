package dev.redoubt.protocol.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WordsTest {
  @Test
  void splitsOnAnyRunOfSpace() {
    assertThat(split(" \tset  key\tvalue\r\n")).containsExactly("set", "key", "value");
    assertThat(split(" \t")).isEmpty();
  }

  @Test
  void quotesKeepSpacesAndMayBeEmpty() {
    assertThat(split("\"a b\" 'c d' \"\" e\"f g\"")).containsExactly("a b", "c d", "", "ef g");
  }

  @Test
  void doubleQuotesResolveEscapes() {
    assertThat(split("\"\\n\\r\\t\\b\\a\\\"\\\\\\x41\\xfF\\xZ\\q\""))
        .containsExactly("\n\r\t\b\7\"\\A\377xZq");
  }

  @Test
  void elsewhereBackslashesAreOrdinary() {
    assertThat(split("'it\\'s \\n' C:\\new")).containsExactly("it's \\n", "C:\\new");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"a", "'a", "\"a\"b", "'a'b", "\"a\\", "\"a\\\"", "a\"", "\"\\x4"})
  void refusesUnbalancedQuotes(String line) {
    assertThatIllegalArgumentException().isThrownBy(() -> split(line));
  }

  @Test
  void anyBytesSurviveEscaping() {
    for (int seed = 0; seed < 200; seed++) {
      var random = new Random(seed);
      var word = new byte[random.nextInt(40)];
      random.nextBytes(word);
      String quoted = '"' + HexFormat.of().withPrefix("\\x").formatHex(word) + '"';
      assertThat(Words.split(quoted.getBytes(ISO_8859_1)))
          .as("seed %d", seed)
          .containsExactly(word);
    }
  }

  private static List<String> split(String line) {
    return Words.split(line.getBytes(ISO_8859_1)).stream()
        .map(word -> new String(word, ISO_8859_1))
        .toList();
  }
}
