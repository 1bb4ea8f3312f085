package dev.redoubt.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import dev.redoubt.protocol.config.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The requests of the project's transcripts, which seeds are made from. */
final class Transcripts {
  private static final Path FOLDER =
      Path.of(System.getProperty("checkout", ".."), "it-tests/src/test/transcripts");

  /** The transcripts come from Redis, and so have no Bloom filters. */
  private static final String FILTERS = "> BF.RESERVE f 0.1 2\n> BF.MADD f a b c d\n> BF.INFO f";

  private static final Pattern SCRIPT = Pattern.compile("(?i)EVAL|FCALL");

  private Transcripts() {}

  /** For each paragraph, the words of each request. */
  static List<List<List<String>>> paragraphs() throws IOException {
    List<String> paragraphs = new ArrayList<>(List.of(FILTERS));
    try (Stream<Path> files = Files.list(FOLDER)) {
      for (Path file : files.sorted().toList()) {
        paragraphs.addAll(Splitter.on("\n\n").splitToList(Files.readString(file, ISO_8859_1)));
      }
    }
    return paragraphs.stream().map(Transcripts::requests).filter(all -> !all.isEmpty()).toList();
  }

  /** Each paragraph in RESP. */
  static List<byte[]> encoded() throws IOException {
    return paragraphs().stream()
        .map(requests -> Bytes.concat(requests.stream().map(Caller::encode).toArray(byte[][]::new)))
        .filter(bytes -> !RespTarget.asksForMuch(bytes))
        .toList();
  }

  /** Those without scripts, which could stop a bench by being slow. */
  static List<byte[]> encodedWithoutScripts() throws IOException {
    return encoded().stream()
        .filter(bytes -> !SCRIPT.matcher(new String(bytes, ISO_8859_1)).find())
        .toList();
  }

  private static List<List<String>> requests(String paragraph) {
    return paragraph
        .lines()
        .filter(line -> line.startsWith("> "))
        .map(line -> Words.split(line.substring(2).getBytes(ISO_8859_1)))
        .map(words -> words.stream().map(word -> new String(word, ISO_8859_1)).toList())
        .toList();
  }
}
