package dev.redoubt.server.tracking;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.Client;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The prefixes that clients follow. One command's changes under a prefix make one message. */
final class Broadcasts {
  private record Prefix(String text, Set<Tracker> followers, SortedSet<String> changedKeys) {}

  private final SortedMap<String, Prefix> prefixes = new TreeMap<>();
  private boolean hasChanges;

  int size() {
    return prefixes.size();
  }

  void follow(Tracker tracker, String prefix) {
    tracker.prefixes.add(prefix);
    prefixes
        .computeIfAbsent(prefix, text -> new Prefix(text, new LinkedHashSet<>(), new TreeSet<>()))
        .followers
        .add(tracker);
  }

  void unfollowAll(Tracker tracker) {
    for (String text : tracker.prefixes) {
      prefixes.computeIfPresent(
          text,
          (_, prefix) -> {
            prefix.followers.remove(tracker);
            return prefix.followers.isEmpty() ? null : prefix;
          });
    }
  }

  /** All that is noted before a {@link #send} must have the same writer. */
  void note(Slice key) {
    if (prefixes.isEmpty()) {
      return;
    }
    String name = key.toLatin1();
    for (Prefix prefix : prefixes.values()) {
      if (name.startsWith(prefix.text)) {
        prefix.changedKeys.add(name);
        hasChanges = true;
      }
    }
  }

  void send(@Nullable Client writer) {
    if (!hasChanges) {
      return;
    }
    hasChanges = false;
    for (Prefix prefix : prefixes.values()) {
      List<String> keys = List.copyOf(prefix.changedKeys);
      prefix.changedKeys.clear();
      for (Tracker follower : prefix.followers) {
        List<String> readable = follower.readable(keys);
        if (!readable.isEmpty() && follower.wantsChangeBy(writer)) {
          follower.invalidate(readable);
        }
      }
    }
  }
}
