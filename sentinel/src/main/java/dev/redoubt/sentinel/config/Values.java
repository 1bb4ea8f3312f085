package dev.redoubt.sentinel.config;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.config.Types;
import java.util.List;
import java.util.function.UnaryOperator;

/** Checks of what users give as values. Each throws {@link IllegalArgumentException}. */
final class Values {
  /** Events and {@code INFO} separate their fields with spaces and line ends. */
  private static final CharMatcher SEPARATORS =
      CharMatcher.whitespace().or(CharMatcher.javaIsoControl());

  private Values() {}

  static String text(String word) {
    return word;
  }

  static String oneWord(String what, String word) {
    if (word.isEmpty() || SEPARATORS.matchesAnyOf(word)) {
      throw new IllegalArgumentException("the " + what + " must be one word");
    }
    return word;
  }

  static UnaryOperator<String> oneOf(String... choices) {
    return word -> {
      String choice = Ascii.toLowerCase(word);
      if (!List.of(choices).contains(choice)) {
        throw new IllegalArgumentException("expected one of: " + String.join(", ", choices));
      }
      return choice;
    };
  }

  static UnaryOperator<String> number(String what, int min, int max) {
    return word -> Integer.toString(number(what, word, min, max));
  }

  static int number(String what, String word, int min, int max) {
    Integer number = Ints.tryParse(word);
    if (number == null || number < min || number > max) {
      throw new IllegalArgumentException(
          "the %s must be a number from %d to %d, not '%s'".formatted(what, min, max, word));
    }
    return number;
  }

  static Endpoint endpoint(String host, String port) {
    return new Endpoint(oneWord("host", host), number("port", port, 1, Types.MAX_PORT));
  }

  static String words(Endpoint address) {
    return address.host() + " " + address.port();
  }
}
