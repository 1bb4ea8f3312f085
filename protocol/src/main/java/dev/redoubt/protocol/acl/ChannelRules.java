package dev.redoubt.protocol.acl;

import static java.util.stream.Collectors.joining;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Args;
import java.util.LinkedHashMap;
import java.util.Map;

/** The channels that one selector may publish and subscribe to. */
final class ChannelRules {
  private final Map<String, Wildcard> patterns = new LinkedHashMap<>();
  private boolean all;

  ChannelRules(boolean all) {
    this.all = all;
  }

  ChannelRules(ChannelRules original) {
    patterns.putAll(original.patterns);
    all = original.all;
  }

  /** A pattern could match more than a rule's does, so it must be the very same. */
  boolean allows(Slice name, boolean isPattern) {
    for (Wildcard pattern : patterns.values()) {
      if (isPattern ? pattern.isSpelled(name) : pattern.matches(name)) {
        return true;
      }
    }
    return all;
  }

  boolean includes(ChannelRules other) {
    return all || (!other.all && patterns.keySet().containsAll(other.patterns.keySet()));
  }

  /** The index of the first channel of a request that is refused, or 0. */
  int refusedChannel(ChannelUse use, Args args, int nameAt) {
    int end =
        switch (use) {
          case NONE -> 0;
          case FIRST -> nameAt + 2;
          case ALL, PATTERNS -> args.count();
        };
    for (int i = nameAt + 1; i < end; i++) {
      if (!allows(args.get(i), use == ChannelUse.PATTERNS)) {
        return i;
      }
    }
    return 0;
  }

  boolean allowsAll() {
    return all;
  }

  void reset(boolean allowAll) {
    patterns.clear();
    all = allowAll;
  }

  void add(String pattern) {
    if (all) {
      throw RuleException.afterEverything("channels", "channels");
    }
    patterns.computeIfAbsent(pattern, Wildcard::new);
  }

  @Override
  public String toString() {
    return all ? "&*" : patterns.keySet().stream().map(name -> "&" + name).collect(joining(" "));
  }
}
