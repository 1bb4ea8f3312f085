package dev.redoubt.protocol.acl;

import com.google.common.base.Ascii;
import dev.redoubt.bytes.Slice;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** The keys that one selector may read and write. */
public final class KeyRules {
  private record Grant(Wildcard keys, boolean read, boolean write) {}

  private final Map<String, Grant> grants = new LinkedHashMap<>();
  private boolean all;

  KeyRules() {}

  KeyRules(KeyRules original) {
    grants.putAll(original.grants);
    all = original.all;
  }

  /** One pattern must give all that is asked. With neither, any pattern that matches will do. */
  public boolean allows(Slice key, boolean read, boolean write) {
    for (Grant grant : grants.values()) {
      if ((grant.read || !read) && (grant.write || !write) && grant.keys.matches(key)) {
        return true;
      }
    }
    return all;
  }

  boolean allowsAll() {
    return all;
  }

  boolean allowsReadingAll() {
    Grant star = grants.get("*");
    return all || (star != null && star.read);
  }

  void reset(boolean allowAll) {
    grants.clear();
    all = allowAll;
  }

  /** Takes {@code ~pattern}, or {@code %RW~pattern} with one letter or both. */
  void add(String rule) {
    if (all) {
      throw RuleException.afterEverything("keys", "patterns");
    }
    int tilde = (rule + "~").indexOf('~');
    String letters = tilde == 0 ? "RW" : Ascii.toUpperCase(rule.substring(1, tilde));
    if (!Set.of("R", "W", "RW", "WR").contains(letters)) {
      throw RuleException.syntax();
    }
    String pattern = rule.substring(Math.min(tilde + 1, rule.length()));
    grants.merge(
        pattern,
        new Grant(new Wildcard(pattern), letters.contains("R"), letters.contains("W")),
        (had, more) -> new Grant(had.keys, had.read || more.read, had.write || more.write));
  }

  @Override
  public String toString() {
    var rules = new StringJoiner(" ").setEmptyValue(all ? "~*" : "");
    grants.forEach(
        (pattern, grant) ->
            rules.add((!grant.write ? "%R~" : !grant.read ? "%W~" : "~") + pattern));
    return rules.toString();
  }
}
