package dev.redoubt.protocol.config;

import dev.redoubt.protocol.StartupException;
import java.util.List;

/**
 * One line of a config file, or one {@code --name value} option.
 *
 * @param name the first word, in lower case
 * @param words what follows the name
 * @param origin where the user wrote it, such as {@code redis.conf:12}
 */
public record Directive(String name, List<String> words, String origin) {
  public Directive {
    words = List.copyOf(words);
  }

  /** Returns an error that points the user at this directive. */
  public StartupException mistake(String problem) {
    return new StartupException(origin + ": " + problem);
  }
}
