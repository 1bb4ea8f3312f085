package dev.redoubt.protocol.config;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.StartupException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What {@code [FILE] [--name value]...} says: the directives of the file, then those of the
 * options.
 */
record Arguments(Optional<Path> file, List<Directive> directives) {
  private static final String ORIGIN = Directive.COMMAND_LINE;

  static Arguments read(List<String> arguments) {
    // Java puts this in place of each byte that the locale lacks, so two passwords could become
    // one.
    if (arguments.stream().anyMatch(argument -> argument.contains("\ufffd"))) {
      throw new StartupException(
          ORIGIN + ": an argument is not text in this locale; set LC_ALL=C.UTF-8");
    }
    Optional<Path> file =
        arguments.stream().limit(1).filter(a -> !isOption(a)).findAny().map(Path::of);
    var config = new ConfigFile();
    file.ifPresent(config::read);
    int next = file.isPresent() ? 1 : 0;
    while (next < arguments.size()) {
      int end = endOfOption(arguments, next);
      config.add(option(arguments.subList(next, end)));
      next = end;
    }
    return new Arguments(file, config.directives());
  }

  /** A first value may itself start with two dashes, except where the name can stand alone. */
  private static int endOfOption(List<String> arguments, int start) {
    String name = Ascii.toLowerCase(arguments.get(start));
    boolean complete = name.contains(" ") || name.equals("--save") || name.equals("--sentinel");
    int end = Math.min(start + (complete ? 1 : 2), arguments.size());
    while (end < arguments.size() && !isOption(arguments.get(end))) {
      end++;
    }
    return end;
  }

  private static Directive option(List<String> arguments) {
    String first = arguments.getFirst();
    if (!isOption(first) || first.substring(2).isBlank()) {
      throw new StartupException(ORIGIN + ": expected --name value, not '" + first + "'");
    }
    List<String> words;
    try {
      words = new ArrayList<>(Text.words(first.substring(2)));
    } catch (IllegalArgumentException e) {
      throw new StartupException(ORIGIN + ": " + e.getMessage(), e);
    }
    String name = Ascii.toLowerCase(words.removeFirst());
    words.addAll(arguments.subList(1, arguments.size()));
    return new Directive(name, words, ORIGIN);
  }

  private static boolean isOption(String argument) {
    return argument.startsWith("--");
  }
}
