package dev.redoubt.server.declaration;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The arguments that a command takes, written as in a manual:
 *
 * <pre>{@code key [NX|XX] [EX seconds] <LEFT|RIGHT> <field value>...}</pre>
 *
 * <p>Lower case is a value, anything else a keyword. Square brackets are optional, angle brackets
 * only group, and dots allow more of what precedes them.
 */
public sealed interface Syntax {
  Pattern TOKEN = Pattern.compile("\\.\\.\\.|[\\[\\]<>|]|[^\\[\\]<>|. ]+");

  record Value(String name) implements Syntax {}

  record Keyword(String word) implements Syntax {}

  record Sequence(List<Syntax> parts) implements Syntax {}

  record Choice(List<Syntax> alternatives) implements Syntax {}

  record Optional(Syntax part) implements Syntax {}

  record Repeated(Syntax part) implements Syntax {}

  static Syntax parse(String text) {
    Deque<String> tokens = new ArrayDeque<>();
    TOKEN.matcher(text).results().map(MatchResult::group).forEach(tokens::add);
    tokens.add("");
    return parseUntil("", tokens);
  }

  default int fewestWords() {
    return switch (this) {
      case Value _, Keyword _ -> 1;
      case Sequence(var parts) -> parts.stream().mapToInt(Syntax::fewestWords).sum();
      case Choice(var options) -> options.stream().mapToInt(Syntax::fewestWords).min().orElse(0);
      case Optional _ -> 0;
      case Repeated(var part) -> part.fewestWords();
    };
  }

  default boolean hasFixedLength() {
    return switch (this) {
      case Value _, Keyword _ -> true;
      case Sequence(var parts) -> parts.stream().allMatch(Syntax::hasFixedLength);
      case Choice(var options) ->
          options.stream().allMatch(o -> o.hasFixedLength() && o.fewestWords() == fewestWords());
      case Optional _, Repeated _ -> false;
    };
  }

  private static Syntax parseUntil(String closing, Deque<String> tokens) {
    List<Syntax> alternatives = new ArrayList<>();
    List<Syntax> parts = new ArrayList<>();
    for (String token = tokens.remove(); !token.equals(closing); token = tokens.remove()) {
      switch (token) {
        case "[" -> parts.add(new Optional(parseUntil("]", tokens)));
        case "<" -> parts.add(parseUntil(">", tokens));
        case "..." -> parts.add(new Repeated(parts.removeLast()));
        case "|" -> {
          alternatives.add(sequence(parts));
          parts.clear();
        }
        case "]", ">", "" -> throw new IllegalArgumentException("Unbalanced brackets");
        default ->
            parts.add(
                Character.isLowerCase(token.charAt(0)) ? new Value(token) : new Keyword(token));
      }
    }
    alternatives.add(sequence(parts));
    return alternatives.size() == 1 ? alternatives.getFirst() : new Choice(alternatives);
  }

  private static Syntax sequence(List<Syntax> parts) {
    return parts.size() == 1 ? parts.getFirst() : new Sequence(List.copyOf(parts));
  }
}
