package dev.redoubt.it.compat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Longs;
import dev.redoubt.protocol.config.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A command with its arguments. */
record Request(List<String> words) {
  static Request of(String... words) {
    return new Request(List.of(words));
  }

  /** Reads what {@link #toString} writes, which is also what redis-cli takes. */
  static Request parse(String line) {
    return new Request(
        Words.split(line.getBytes(ISO_8859_1)).stream()
            .map(word -> new String(word, ISO_8859_1))
            .toList());
  }

  String name() {
    return words.getFirst().toUpperCase(Locale.ROOT);
  }

  /** The word at {@code index}, or the empty string if the request is shorter. */
  String word(int index) {
    return index < words.size() ? words.get(index) : "";
  }

  /** The integer at {@code index}, or 0 if there is none. */
  long number(int index) {
    Long number = Longs.tryParse(word(index));
    return number == null ? 0 : number;
  }

  boolean has(String keyword) {
    return words.stream().anyMatch(keyword::equalsIgnoreCase);
  }

  Request with(int index, String word) {
    List<String> changed = new ArrayList<>(words);
    changed.set(index, word);
    return new Request(changed);
  }

  Request plus(List<String> more) {
    List<String> longer = new ArrayList<>(words);
    longer.addAll(more);
    return new Request(longer);
  }

  List<byte[]> bytes() {
    return words.stream().map(word -> word.getBytes(ISO_8859_1)).toList();
  }

  @Override
  public String toString() {
    return words.stream()
        .map(word -> word.matches("[!-~&&[^\"'\\\\]]+") ? word : Notation.quote(word))
        .collect(joining(" "));
  }
}
