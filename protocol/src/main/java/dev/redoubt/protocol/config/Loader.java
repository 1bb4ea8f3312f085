package dev.redoubt.protocol.config;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Turns the directives given at start-up into values. A later directive overrides an earlier one.
 */
final class Loader {
  /** The other words that a directive can begin with. */
  private static final Set<String> NO_SETTINGS =
      Set.of("include", "sentinel", "user", CommandNames.DIRECTIVE);

  private final Catalog catalog;
  private final GivenValues draft = new GivenValues();
  private final Map<Setting<?>, Directive> lastGiven = new LinkedHashMap<>();
  private final Map<Setting<?>, List<String>> accumulated = new HashMap<>();
  private final SortedSet<String> ignored = new TreeSet<>();

  Loader(Catalog catalog) {
    this.catalog = catalog;
  }

  void apply(Directive directive) {
    Setting<?> setting = catalog.find(directive.name()).orElse(null);
    if (setting != null) {
      parse(setting, directive);
    } else if (RedisSettings.ignored().contains(directive.name())) {
      ignored.add(directive.name());
    } else if (directive.name().equals("sentinel")) {
      throw directive.mistake("this directive is for 'redoubt sentinel', not for a data node");
    } else {
      throw directive.mistake(describeUnknown(directive));
    }
  }

  /** It may be a password on a line of its own, or joined to its name as in requirepass=x. */
  private String describeUnknown(Directive directive) {
    String name = directive.name().replaceFirst("(?s)([^\\w-]).+", "$1...");
    OptionalInt unseen = name.codePoints().filter(Loader::isInvisible).findFirst();
    if (unseen.isPresent()) {
      return "the setting's name holds the invisible character U+%04X".formatted(unseen.getAsInt());
    }
    for (Setting<?> setting : catalog.settings()) {
      for (String known : setting.isSecret() ? setting.names() : List.<String>of()) {
        name = name.replaceFirst("(?s)^(" + known + ")[\\w-].*", "$1...");
      }
    }
    Set<String> names = Sets.union(catalog.names(), RedisSettings.ignored());
    String suggestion =
        Spelling.suggestion(name.replace("...", ""), Sets.union(names, NO_SETTINGS));
    return suggestion.isEmpty() && directive.words().isEmpty() && !directive.isOption()
        ? "expected the name of a setting and its value"
        : "unknown setting '" + name + "'" + suggestion;
  }

  /** Such as the no-break spaces that come with text from a web page. */
  private static boolean isInvisible(int c) {
    return Character.isISOControl(c)
        || Character.getType(c) == Character.FORMAT
        || (c != ' ' && Character.isSpaceChar(c));
  }

  /** Only final values must be honoured, so that an option can overrule a shared file. */
  GivenValues values() {
    accumulated.forEach(draft::parse);
    lastGiven.forEach(this::requireHonoured);
    return draft;
  }

  Map<Setting<?>, Directive> lastGiven() {
    return lastGiven;
  }

  List<String> ignored() {
    return List.copyOf(ignored);
  }

  private void parse(Setting<?> setting, Directive directive) {
    lastGiven.put(setting, directive);
    try {
      List<String> words = GivenValues.wordsFor(setting, directive.words());
      draft.parse(setting, words);
      if (setting.type().accumulates()) {
        accumulate(setting, words);
      }
    } catch (IllegalArgumentException e) {
      // Further words may be another line that has slipped onto this one, with a password.
      boolean isShown = !setting.isSecret() && directive.words().size() == 1;
      String shown =
          isShown ? " " + directive.words().getFirst().replaceFirst("(?s)\\s.+", " ...") : "";
      throw directive.mistake((directive.name() + shown).strip() + ": " + e.getMessage());
    }
  }

  private void requireHonoured(Setting<?> setting, Directive directive) {
    Optional<String> objection = draft.objectionTo(setting);
    if (objection.isPresent()) {
      throw directive.mistake(directive.name() + ": " + objection.get());
    }
  }

  /** An empty value starts afresh. */
  private void accumulate(Setting<?> setting, List<String> words) {
    List<String> all = accumulated.computeIfAbsent(setting, _ -> new ArrayList<>());
    if (words.isEmpty()) {
      all.clear();
    }
    all.addAll(words);
  }
}
