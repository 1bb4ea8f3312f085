package dev.redoubt.protocol.config;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Turns the directives given at start-up into values. A later directive overrides an earlier one.
 */
final class Loader {
  private final Catalog catalog;
  private final Draft draft = new Draft(Map.of());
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
      Set<String> names = Sets.union(catalog.names(), RedisSettings.ignored());
      // What follows the name, as in requirepass=x, may be a password.
      String name = directive.name().replaceFirst("(?s)([=:\\s]).+", "$1...");
      throw directive.mistake("unknown setting '" + name + "'" + Spelling.suggestion(name, names));
    }
  }

  /** Only final values must be honoured, so that an option can overrule a shared file. */
  Map<Setting<?>, Object> values() {
    accumulated.forEach(draft::parse);
    lastGiven.forEach(this::requireHonoured);
    return draft.values();
  }

  List<String> ignored() {
    return List.copyOf(ignored);
  }

  private void parse(Setting<?> setting, Directive directive) {
    lastGiven.put(setting, directive);
    try {
      List<String> words = Draft.wordsFor(setting, directive.words());
      draft.parse(setting, words);
      if (setting.type().accumulates()) {
        accumulate(setting, words);
      }
    } catch (IllegalArgumentException e) {
      String shown = setting.isSecret() ? "" : " " + String.join(" ", directive.words());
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
