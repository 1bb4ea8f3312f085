package dev.redoubt.server.tracking;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Strings;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.acl.User;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.Footprint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The prefixes that clients follow. What one batch of commands changes under a prefix makes one
 * message, but for the changes of a client that must not hear of its own.
 */
final class Broadcasts {
  private record Prefix(String text, Set<Tracker> followers, SortedSet<String> changedKeys) {}

  /** Changed keys wait on the heap. Past this much they are sent before their batch ends. */
  private static final int MAX_NOTED_BYTES = 4 * 1024 * 1024;

  private static final int HEAP_BYTES_PER_KEY = 96;
  private static final int KEPT_BYTES = 4096;

  private final NavigableMap<String, Prefix> prefixes = new TreeMap<>();
  private final List<Prefix> changed = new ArrayList<>();

  /** The array of a message's keys, which followers of one user share. */
  private final Reply encoded = new Reply();

  private final Slice encodedKey = new Slice();
  private long notedBytes;

  /** The maker of the noted changes, if it is not to hear of them. */
  private @Nullable Client writer;

  int size() {
    return prefixes.size();
  }

  void follow(Tracker tracker, String prefix) {
    if (tracker.prefixes.add(prefix)) {
      tracker.client.footprint().add(heapBytes(prefix), 0);
    }
    prefixes
        .computeIfAbsent(prefix, text -> new Prefix(text, new LinkedHashSet<>(), new TreeSet<>()))
        .followers
        .add(tracker);
  }

  void unfollowAll(Tracker tracker) {
    for (String text : tracker.prefixes) {
      tracker.client.footprint().add(-heapBytes(text), 0);
      prefixes.computeIfPresent(
          text,
          (_, prefix) -> {
            prefix.followers.remove(tracker);
            return prefix.followers.isEmpty() ? null : prefix;
          });
    }
  }

  private static long heapBytes(String prefix) {
    return (long) Footprint.HEAP_BYTES_PER_NAME + prefix.length();
  }

  /** {@code changer} is null unless it must not hear of the change. */
  void note(Slice key, @Nullable Client changer) {
    if (prefixes.isEmpty()) {
      return;
    }
    if (!Objects.equals(changer, writer) || notedBytes > MAX_NOTED_BYTES) {
      send();
      writer = changer;
    }
    // No prefix is as long as what is copied of a huge key.
    String name =
        new Slice().set(key.address(), Math.min(key.length(), MAX_NOTED_BYTES)).toLatin1();
    for (Prefix prefix = longestOf(name); prefix != null; prefix = nextShorter(prefix)) {
      if (name.length() < key.length()) {
        sendAlone(key, prefix);
      } else if (prefix.changedKeys.add(name)) {
        notedBytes += HEAP_BYTES_PER_KEY + name.length();
        if (prefix.changedKeys.size() == 1) {
          changed.add(prefix);
        }
      }
    }
  }

  /** Whatever lies in order between a name and a prefix of it has that prefix too. */
  private @Nullable Prefix longestOf(String name) {
    var before = prefixes.floorEntry(name);
    while (before != null && !name.startsWith(before.getKey())) {
      before = prefixes.floorEntry(Strings.commonPrefix(name, before.getKey()));
    }
    return before == null ? null : before.getValue();
  }

  private @Nullable Prefix nextShorter(Prefix prefix) {
    String text = prefix.text;
    return text.isEmpty() ? null : longestOf(text.substring(0, text.length() - 1));
  }

  private void sendAlone(Slice key, Prefix prefix) {
    for (Tracker follower : prefix.followers) {
      if (follower.mayRead(key) && follower.wantsChangeBy(writer)) {
        follower.invalidate(key);
      }
    }
  }

  void send() {
    if (notedBytes == 0) {
      return;
    }
    notedBytes = 0;
    changed.sort(Comparator.comparing(Prefix::text));
    changed.forEach(this::send);
    changed.clear();
    encoded.buffer().reset(KEPT_BYTES);
  }

  private void send(Prefix prefix) {
    User reader = null;
    int keys = 0;
    for (Tracker follower : prefix.followers) {
      if (!follower.client.user().equals(reader)) {
        reader = follower.client.user();
        keys = encode(prefix.changedKeys, reader);
      }
      if (keys > 0 && follower.wantsChangeBy(writer)) {
        follower.invalidate(encoded.buffer());
      }
    }
    prefix.changedKeys.clear();
  }

  /** Leaves out the keys that the user may not read, and says how many remain. */
  private int encode(Set<String> keys, User reader) {
    encoded.discardFrom(0);
    int readable = 0;
    for (String key : keys) {
      long start = encoded.mark();
      encoded.bulk(key.getBytes(ISO_8859_1));
      long end = encoded.buffer().address() + encoded.mark() - "\r\n".length();
      if (reader.rights().mayRead(encodedKey.set(end - key.length(), key.length()))) {
        readable++;
      } else {
        encoded.discardFrom(start);
      }
    }
    encoded.arrayAt(0, readable);
    return readable;
  }
}
