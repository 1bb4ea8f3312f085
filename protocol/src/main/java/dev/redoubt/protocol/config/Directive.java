package dev.redoubt.protocol.config;

import dev.redoubt.protocol.StartupException;
import java.util.List;
import java.util.Optional;

/**
 * One line of a config file, or one {@code --name value} option.
 *
 * @param name the first word, in lower case
 * @param words what follows the name
 * @param origin where the user wrote it, such as {@code redis.conf:12}
 * @param source where the last word came from, if the user only said where to find it
 */
public record Directive(String name, List<String> words, String origin, Optional<Source> source) {
  static final String COMMAND_LINE = "command line";

  /**
   * Where a secret is kept.
   *
   * @param kind {@code file} or {@code env}
   * @param place the absolute path, or the variable's name
   */
  public record Source(String kind, String place) {}

  public Directive {
    words = List.copyOf(words);
  }

  public Directive(String name, List<String> words, String origin) {
    this(name, words, origin, Optional.empty());
  }

  /** Returns an error that points the user at this directive. */
  public StartupException mistake(String problem) {
    return new StartupException(origin + ": " + problem);
  }

  boolean isOption() {
    return origin.equals(COMMAND_LINE);
  }

  /** Returns the user that a {@code user} directive is about, or else nothing. */
  Optional<String> user() {
    return name.equals("user") ? words.stream().findFirst() : Optional.empty();
  }
}
