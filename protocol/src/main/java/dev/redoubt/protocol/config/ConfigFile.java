package dev.redoubt.protocol.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import dev.redoubt.protocol.StartupException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.PatternSyntaxException;

/** Gathers directives in order, replacing each {@code include} by the files that it names. */
final class ConfigFile {
  private static final CharMatcher WILDCARDS = CharMatcher.anyOf("*?[");

  private final List<Directive> directives = new ArrayList<>();
  private final Set<Path> beingRead = new HashSet<>();

  /** Redis enters {@code dir} as soon as it reads it, so later relative includes start there. */
  private Path directory = Path.of("");

  List<Directive> directives() {
    return Collections.unmodifiableList(directives);
  }

  void read(Path file) {
    read(file, "");
  }

  void add(Directive directive) {
    try {
      if (directive.name().equals("include")) {
        include(directive);
        return;
      }
      if (directive.name().equals("dir") && directive.words().size() == 1) {
        directory = directory.resolve(directive.words().getFirst());
      }
    } catch (InvalidPathException | PatternSyntaxException e) {
      throw directive.mistake(directive.name() + ": not a valid path");
    }
    directives.add(SecretSources.resolve(directive, directory));
  }

  private void include(Directive include) {
    if (include.words().size() != 1) {
      throw include.mistake("include takes one file name");
    }
    Path pattern = directory.resolve(include.words().getFirst());
    try {
      for (Path file : expand(pattern)) {
        read(file, include.origin() + ": ");
      }
    } catch (IOException e) {
      throw include.mistake("cannot read " + pattern + ": " + TextFile.reason(e));
    }
  }

  /** A path with wildcards stands for the files that match, which may be none. */
  private static Set<Path> expand(Path pattern) throws IOException {
    if (WILDCARDS.matchesNoneOf(pattern.toString())) {
      return Set.of(pattern);
    }
    String name = String.valueOf(pattern.getFileName());
    var files = new TreeSet<Path>();
    for (Path folder : expand(pattern.resolveSibling(""))) {
      if (WILDCARDS.matchesNoneOf(name)) {
        files.add(folder.resolve(name));
      } else {
        files.addAll(matching(folder, name));
      }
    }
    files.removeIf(file -> !Files.exists(file) && !isOutOfReach(file));
    return files;
  }

  /** Such a file may exist, and must not be passed over in silence. */
  private static boolean isOutOfReach(Path file) {
    Path folder = file.resolveSibling("");
    return Files.isDirectory(folder) && !Files.isExecutable(folder);
  }

  private static List<Path> matching(Path folder, String glob) throws IOException {
    try (DirectoryStream<Path> matches = Files.newDirectoryStream(folder, glob)) {
      return Streams.stream(matches)
          .filter(
              file -> glob.startsWith(".") || !String.valueOf(file.getFileName()).startsWith("."))
          .toList();
    } catch (NoSuchFileException | NotDirectoryException _) {
      return List.of();
    }
  }

  private void read(Path file, String context) {
    Path identity = file.toAbsolutePath().normalize();
    if (!beingRead.add(identity)) {
      throw new StartupException(context + file + " includes itself");
    }
    try {
      int number = 0;
      for (String line : TextFile.lines(file)) {
        parse(line, file + ":" + ++number).ifPresent(this::add);
      }
    } catch (IOException e) {
      throw new StartupException(context + "cannot read " + file + ": " + TextFile.reason(e), e);
    }
    beingRead.remove(identity);
  }

  /** Returns nothing for a comment or a blank line. */
  static Optional<Directive> parse(String text, String origin) {
    String line = text.trim();
    if (line.isEmpty() || line.startsWith("#")) {
      return Optional.empty();
    }
    List<String> words;
    try {
      words = Text.words(line.getBytes(ISO_8859_1));
    } catch (IllegalArgumentException e) {
      throw new StartupException(origin + ": " + e.getMessage(), e);
    }
    return Optional.of(
        new Directive(Ascii.toLowerCase(words.getFirst()), words.subList(1, words.size()), origin));
  }
}
