package dev.redoubt.server.storage;

import java.util.Locale;

/** What a key holds, as users see it. */
public enum ValueType {
  STRING,
  HASH,
  LIST,
  SET,
  ZSET;

  private final String label = name().toLowerCase(Locale.ROOT);

  /** The name that {@code TYPE} gives. */
  public String label() {
    return label;
  }
}
