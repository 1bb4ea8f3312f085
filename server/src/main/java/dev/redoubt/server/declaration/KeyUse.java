package dev.redoubt.server.declaration;

import java.util.Collections;
import java.util.List;

/** What a command does with a key. */
@SuppressWarnings("ImmutableEnumChecker") // The list is immutable.
public enum KeyUse {
  /** Tells something of the value, such as its size, but not its content. */
  INSPECT("RO"),
  READ("RO", "access"),
  UPDATE("RW", "update"),
  READ_AND_UPDATE("RW", "access", "update"),
  READ_AND_INSERT("RW", "access", "insert"),
  /** Reads the value, and may keep in it what it worked out. */
  READ_AND_CACHE("RW", "access"),
  INSERT("RW", "insert"),
  DELETE("RW", "delete"),
  UPDATE_AND_DELETE("RW", "update", "delete"),
  /** Removes data and returns it. */
  TAKE("RW", "access", "delete"),
  OVERWRITE("OW", "update"),
  /** Writes the key only if it is missing. */
  CREATE("OW", "insert"),
  REMOVE("RM", "delete"),
  /** No key but a shard channel, which clients route like one. */
  CHANNEL("not_key");

  private final List<String> flags;
  private final boolean reveals;
  private final boolean changes;

  KeyUse(String... flags) {
    this.flags = List.of(flags);
    reveals = this.flags.contains("access");
    changes = !Collections.disjoint(this.flags, List.of("update", "insert", "delete"));
  }

  /** Whether it takes the right to read the key. */
  public boolean reveals() {
    return reveals;
  }

  /** Whether it takes the right to write the key. */
  public boolean changes() {
    return changes;
  }

  /** As {@code COMMAND} lists them. */
  public List<String> flags() {
    return flags;
  }
}
