package dev.redoubt.server.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import dev.redoubt.protocol.config.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The list of a log's files, in Redis 7's format. They lie in the manifest's folder.
 *
 * <pre>
 * # redoubt 1 FINGERPRINT...                       only in a manifest of ours
 * file appendonly.aof.3.base.rdb seq 3 type b
 * file appendonly.aof.5.incr.aof seq 5 type i
 * </pre>
 *
 * @param seen the fingerprints of the files beside the log that hold nothing newer than it does;
 *     null if another program wrote the manifest
 */
public record Manifest(List<Part> parts, @Nullable Set<String> seen) {
  public static final String SUFFIX = ".manifest";

  private static final String OURS = "# redoubt ";
  private static final String VERSION = "1";
  private static final int MAX_BYTES = 16 * 1024 * 1024;
  private static final CharMatcher PLAIN =
      CharMatcher.inRange('!', '~').and(CharMatcher.noneOf("\"'\\"));

  public enum Kind {
    /** A snapshot, or commands, or the one followed by the other. */
    BASE,
    INCREMENT,
    /** Replaced by a later base, and only waiting to be deleted. */
    HISTORY;

    private String letter() {
      return name().substring(0, 1).toLowerCase(Locale.ROOT);
    }
  }

  public record Part(String name, long sequence, Kind kind) {}

  /** If it is malformed, the exception's message names the line but not the file. */
  public static Manifest read(Path file) throws IOException {
    if (Files.size(file) > MAX_BYTES) {
      throw new IOException("it is too large to be a manifest");
    }
    List<Part> parts = new ArrayList<>();
    Set<String> seen = null;
    String text = CharMatcher.is('\uFEFF').removeFrom(new String(Files.readAllBytes(file), UTF_8));
    List<String> lines = text.lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      try {
        if (line.startsWith(OURS)) {
          seen = parseSeen(words(line.substring(OURS.length())));
        } else if (!line.isEmpty() && !line.startsWith("#")) {
          parts.add(requireInOrder(parsePart(words(line)), parts));
        }
      } catch (IllegalArgumentException e) {
        throw new IOException("line " + (i + 1) + ": " + e.getMessage(), e);
      }
    }
    Manifest manifest = new Manifest(List.copyOf(parts), seen);
    if (manifest.live().isEmpty()) {
      throw new IOException("it lists no files");
    }
    return manifest;
  }

  /** The files to load, in order. */
  public List<Part> live() {
    return parts.stream()
        .filter(part -> part.kind != Kind.HISTORY)
        .sorted(Comparator.comparing(Part::kind))
        .toList();
  }

  public String render() {
    StringBuilder text = new StringBuilder();
    if (seen != null) {
      text.append(OURS).append(VERSION);
      new TreeSet<>(seen).forEach(fingerprint -> text.append(' ').append(fingerprint));
      text.append('\n');
    }
    for (Part part : parts) {
      text.append("file ").append(quote(part.name)).append(" seq ").append(part.sequence);
      text.append(" type ").append(part.kind.letter()).append('\n');
    }
    return text.toString();
  }

  private static List<String> words(String line) {
    return Words.split(line.getBytes(UTF_8)).stream().map(word -> new String(word, UTF_8)).toList();
  }

  private static Set<String> parseSeen(List<String> words) {
    if (!words.getFirst().equals(VERSION)) {
      throw new IllegalArgumentException(
          "its format version is unknown; this release reads version " + VERSION);
    }
    return Set.copyOf(words.subList(1, words.size()));
  }

  private static Part parsePart(List<String> words) {
    Map<String, String> fields = new HashMap<>();
    for (int i = 0; i + 1 < words.size(); i += 2) {
      fields.put(words.get(i).toLowerCase(Locale.ROOT), words.get(i + 1));
    }
    String name = fields.getOrDefault("file", "");
    Long sequence = Longs.tryParse(fields.getOrDefault("seq", ""));
    if (words.size() % 2 == 0 && isFileName(name) && sequence != null && sequence > 0) {
      for (Kind kind : Kind.values()) {
        if (kind.letter().equals(fields.get("type"))) {
          return new Part(name, sequence, kind);
        }
      }
    }
    throw new IllegalArgumentException("expected: file NAME seq NUMBER type b|i|h");
  }

  private static Part requireInOrder(Part part, List<Part> earlier) {
    for (Part other : earlier) {
      boolean rival = part.kind == other.kind && part.kind != Kind.HISTORY;
      if (other.name.equals(part.name)
          || (rival && (part.kind == Kind.BASE || part.sequence <= other.sequence))) {
        throw new IllegalArgumentException(part.name + " cannot follow " + other.name);
      }
    }
    return part;
  }

  /** Whether it names a file, and no folder that the file is in. */
  static boolean isFileName(String name) {
    return !Set.of("", ".", "..").contains(name) && CharMatcher.anyOf("/\\\0").matchesNoneOf(name);
  }

  private static String quote(String name) {
    if (PLAIN.matchesAllOf(name)) {
      return name;
    }
    StringBuilder quoted = new StringBuilder("\"");
    for (byte next : name.getBytes(UTF_8)) {
      quoted.append(PLAIN.matches((char) next) ? (char) next : "\\x%02x".formatted(next));
    }
    return quoted.append('"').toString();
  }
}
