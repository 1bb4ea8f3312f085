package dev.redoubt.protocol.config;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/** What the {@code rename-command} lines make of the names that clients call commands by. */
public final class CommandNames {
  static final String DIRECTIVE = "rename-command";

  private static final CharMatcher PRINTABLE = CharMatcher.inRange(' ', '~');

  private CommandNames() {}

  /**
   * Maps each name that clients may use to the command's own name, both in lower case. A new name
   * serves as a password, so no mistake shows one.
   *
   * @param isAbsent knows the commands that only Redis has, whose lines have no effect
   * @throws dev.redoubt.protocol.StartupException naming the place of the first mistake
   */
  public static Map<String, String> offered(
      Settings settings, Collection<String> ownNames, Predicate<String> isAbsent) {
    var offered = new LinkedHashMap<String, String>();
    ownNames.forEach(name -> offered.put(name, name));
    for (Directive line : settings.directives(DIRECTIVE)) {
      if (line.words().size() != 2) {
        throw line.mistake(DIRECTIVE + " takes a command, and its new name or \"\"");
      }
      String from = Ascii.toLowerCase(line.words().getFirst());
      String to = Ascii.toLowerCase(line.words().getLast());
      String own = offered.remove(from);
      if (own == null) {
        if (ownNames.contains(from)) {
          throw line.mistake(DIRECTIVE + ": '" + from + "' has been renamed already");
        }
        if (from.contains("|") || !isAbsent.test(from)) {
          throw line.mistake(DIRECTIVE + ": no such command" + Spelling.suggestion(from, ownNames));
        }
      } else if (!PRINTABLE.matchesAllOf(to)) {
        throw line.mistake(DIRECTIVE + ": the new name must be printable ASCII");
      } else if (!to.isEmpty() && offered.putIfAbsent(to, own) != null) {
        throw line.mistake(DIRECTIVE + ": another command has the new name");
      }
    }
    return offered;
  }
}
