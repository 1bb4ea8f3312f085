package dev.redoubt.protocol.acl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redoubt.protocol.config.Directive;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A line of a config file or an ACL file that describes a user.
 *
 * @param words what follows {@code user}
 */
record UserLine(String origin, List<String> words) {
  /** The rules that are surely no password, even a mistyped one. */
  private static final Pattern QUOTABLE = Pattern.compile("[+-]@?[a-zA-Z._|-]+");

  static UserLine of(Directive directive) {
    return new UserLine(
        latin1(directive.origin()), directive.words().stream().map(UserLine::latin1).toList());
  }

  static String latin1(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  String name() {
    if (words.isEmpty() || words.getFirst().isEmpty() || !Rules.isOneWord(words.getFirst())) {
      throw mistake("'user' must be followed by a name of one word");
    }
    return words.getFirst();
  }

  Rights rights(Lexicon lexicon, boolean allChannels) {
    var rights = new Rights(allChannels);
    int number = 0;
    for (String rule : Rules.joinSelectors(words.subList(1, words.size()))) {
      number++;
      if (Rules.isUnclosed(rule)) {
        throw mistake("rule " + number + ": Unmatched parenthesis in selector definition");
      }
      try {
        rights.apply(rule, lexicon, allChannels);
      } catch (RuleException e) {
        String quoted = QUOTABLE.matcher(rule).matches() ? " ('" + rule + "')" : "";
        throw mistake("rule " + number + quoted + ": " + e.getMessage());
      }
    }
    return rights;
  }

  AclException mistake(String problem) {
    return new AclException(origin + ": " + problem);
  }
}
