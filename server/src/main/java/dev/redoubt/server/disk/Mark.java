package dev.redoubt.server.disk;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An annotation of ours in the log, which Redis passes over. From a file's first mark on, every
 * other byte is the replication stream's, so the last mark and the bytes behind it give the node's
 * position. One is written whenever what it says changes.
 *
 * <pre>#redoubt 1 complete=always repl-stream-db=0 repl-id=8c1f... repl-offset=1534</pre>
 */
record Mark(Map<String, String> fields) {
  // When the log holds all that the node acknowledged.
  static final String STOPPED = "stopped";
  static final String ALWAYS = "always";
  static final String THIS_BOOT = "boot-" + bootId();
  static final String NEVER = "no";

  private static final String PREFIX = "redoubt ";
  private static final String VERSION = "1 ";
  private static final String COMPLETE = "complete";
  private static final String DIVERGED = "diverged";
  private static final String AHEAD = "ahead";

  static Mark of(WriteStream stream, String complete, boolean isAhead) {
    Map<String, String> fields = new LinkedHashMap<>(Map.of(COMPLETE, complete));
    fields.putAll(Bookmark.notes(stream));
    if (stream.hasDiverged()) {
      fields.put(DIVERGED, "yes");
    }
    if (isAhead) {
      fields.put(AHEAD, "yes");
    }
    return new Mark(fields);
  }

  /**
   * Returns null for an annotation that is not a mark.
   *
   * @throws IllegalArgumentException if it is one that cannot be read
   */
  static @Nullable Mark parse(String annotation) {
    if (!annotation.startsWith(PREFIX)) {
      return null;
    }
    if (!annotation.startsWith(PREFIX + VERSION)) {
      throw new IllegalArgumentException(
          "its format version is unknown; this release reads version " + VERSION.strip());
    }
    String fields = annotation.substring((PREFIX + VERSION).length());
    return new Mark(Splitter.on(' ').withKeyValueSeparator('=').split(fields));
  }

  String render() {
    return "#" + PREFIX + VERSION + Joiner.on(' ').withKeyValueSeparator('=').join(fields) + "\r\n";
  }

  @Nullable Bookmark bookmark() {
    return Bookmark.in(name -> Optional.ofNullable(fields.get(name)));
  }

  /** Whether a log is complete if this is its last mark. */
  boolean provesComplete() {
    return Set.of(STOPPED, ALWAYS, THIS_BOOT).contains(fields.getOrDefault(COMPLETE, NEVER));
  }

  boolean isStop() {
    return STOPPED.equals(fields.get(COMPLETE));
  }

  /** Whether some of the commands behind it failed when they first ran. */
  boolean isDiverged() {
    return fields.containsKey(DIVERGED);
  }

  /** Whether it was written before the earlier files were known to be on disk. */
  boolean isAhead() {
    return fields.containsKey(AHEAD);
  }

  /** Where the system does not tell, no run shares a boot with another. */
  private static String bootId() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
    } catch (IOException e) {
      return UUID.randomUUID().toString();
    }
  }
}
