package dev.redoubt.protocol.acl;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;

/** How names and rules are cut into words. */
final class Rules {
  private static final CharMatcher SPACE = CharMatcher.anyOf(" \t\n\u000b\f\r");

  private Rules() {}

  static boolean isOneWord(String text) {
    return SPACE.matchesNoneOf(text) && text.indexOf('\0') < 0;
  }

  static List<String> split(String text) {
    return Splitter.on(SPACE).omitEmptyStrings().splitToList(text);
  }

  /** Makes one rule of the words of each selector. One that is never closed comes last. */
  static List<String> joinSelectors(List<String> words) {
    List<String> rules = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < words.size(); i++) {
      if (!words.get(start).startsWith("(")
          || words.get(i).endsWith(")")
          || i == words.size() - 1) {
        rules.add(String.join(" ", words.subList(start, i + 1)));
        start = i + 1;
      }
    }
    return rules;
  }

  static boolean isUnclosed(String rule) {
    return rule.startsWith("(") && !rule.endsWith(")");
  }
}
