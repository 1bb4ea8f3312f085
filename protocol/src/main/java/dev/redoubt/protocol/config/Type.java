package dev.redoubt.protocol.config;

import com.google.common.base.Splitter;
import java.util.List;

/** How the values of a setting are written. {@link Types} has the usual ones. */
public interface Type<T> {
  /**
   * Returns the value that {@code words} stand for.
   *
   * @param previous the value so far, for the types whose directives each give only a part
   * @throws IllegalArgumentException with the reason, worded as {@code CONFIG SET} gives it
   */
  T parse(List<String> words, T previous);

  /** Returns the value as {@code CONFIG GET} shows it. */
  String render(T value);

  /** Returns the words of each directive that a config file needs to give this value. */
  default List<List<String>> lines(T value) {
    String text = render(value);
    return List.of(hasManyWords() ? Splitter.on(' ').splitToList(text) : List.of(text));
  }

  /** Says what may be written, for the manual. */
  String syntax();

  /** Whether a value given as one string is split into words before it is parsed. */
  default boolean hasManyWords() {
    return false;
  }

  /** Whether each further directive in a config file adds its words to those before. */
  default boolean accumulates() {
    return false;
  }
}
