package dev.redoubt.protocol.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.StartupException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.PatternSyntaxException;

/** Gathers directives in order, replacing each {@code include} by the files that it names. */
final class ConfigFile {
  private final List<Directive> directives = new ArrayList<>();
  private final Set<Path> beingRead = new HashSet<>();

  /** Redis enters {@code dir} as soon as it reads it, so later relative includes start there. */
  private Path directory = Path.of("");

  List<Directive> directives() {
    return List.copyOf(directives);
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

  private static Set<Path> expand(Path pattern) throws IOException {
    String name = String.valueOf(pattern.getFileName());
    if (name.chars().noneMatch(c -> c == '*' || c == '?' || c == '[')) {
      return Set.of(pattern);
    }
    var files = new TreeSet<Path>();
    try (DirectoryStream<Path> matches =
        Files.newDirectoryStream(pattern.resolveSibling(""), name)) {
      matches.forEach(files::add);
    } catch (NoSuchFileException e) {
      return Set.of();
    }
    files.removeIf(file -> String.valueOf(file.getFileName()).startsWith("."));
    return files;
  }

  private void read(Path file, String context) {
    Path identity = file.toAbsolutePath().normalize();
    if (!beingRead.add(identity)) {
      throw new StartupException(context + file + " includes itself");
    }
    try {
      int number = 0;
      for (String line : TextFile.lines(file)) {
        parse(line.trim(), file + ":" + ++number);
      }
    } catch (IOException e) {
      throw new StartupException(context + "cannot read " + file + ": " + TextFile.reason(e), e);
    }
    beingRead.remove(identity);
  }

  private void parse(String line, String origin) {
    if (line.isEmpty() || line.startsWith("#")) {
      return;
    }
    List<String> words;
    try {
      words = Text.words(line.getBytes(ISO_8859_1));
    } catch (IllegalArgumentException e) {
      throw new StartupException(origin + ": " + e.getMessage(), e);
    }
    add(new Directive(Ascii.toLowerCase(words.getFirst()), words.subList(1, words.size()), origin));
  }
}
