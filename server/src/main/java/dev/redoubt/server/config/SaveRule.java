package dev.redoubt.server.config;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.redoubt.protocol.config.Type;
import java.util.List;

/** Asks for a snapshot once this many seconds and this many changes have passed. */
public record SaveRule(long seconds, long changes) {
  static final Type<List<SaveRule>> TYPE =
      new Type<>() {
        @Override
        public List<SaveRule> parse(List<String> words, List<SaveRule> previous) {
          return Lists.partition(words, 2).stream().map(SaveRule::parse).toList();
        }

        @Override
        public String render(List<SaveRule> rules) {
          return rules.stream()
              .map(rule -> rule.seconds + " " + rule.changes)
              .collect(joining(" "));
        }

        @Override
        public List<List<String>> lines(List<SaveRule> rules) {
          return Lists.partition(Type.super.lines(rules).getFirst(), 2);
        }

        @Override
        public String syntax() {
          return "pairs of seconds and changes";
        }

        @Override
        public boolean hasManyWords() {
          return true;
        }

        @Override
        public boolean accumulates() {
          return true;
        }
      };

  private static SaveRule parse(List<String> pair) {
    Long seconds = Longs.tryParse(pair.getFirst());
    Long changes = Longs.tryParse(pair.getLast());
    if (pair.size() != 2 || seconds == null || seconds < 1 || changes == null || changes < 0) {
      throw new IllegalArgumentException("Invalid save parameters");
    }
    return new SaveRule(seconds, changes);
  }
}
