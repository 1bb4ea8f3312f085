package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import java.util.Locale;

/** What a key holds, as users see it. */
public enum ValueType {
  STRING,
  HASH,
  LIST,
  SET,
  ZSET,
  STREAM,
  BLOOM("MBbloom--");

  private final String label;
  private final String keyword;

  ValueType() {
    label = name().toLowerCase(Locale.ROOT);
    keyword = name();
  }

  ValueType(String label) {
    this.label = label;
    keyword = label.toUpperCase(Locale.ROOT);
  }

  /** Whether this is its label, in any letter case. */
  public boolean isCalled(Slice name) {
    return name.is(keyword);
  }

  /** The name that {@code TYPE} gives. */
  public String label() {
    return label;
  }
}
