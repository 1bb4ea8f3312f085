package dev.redoubt.server.command.string;

import dev.redoubt.bytes.Slice;
import org.jspecify.annotations.Nullable;

/** The ways in which a write can depend on the string that its key holds. */
enum Comparison {
  IFEQ,
  IFNE,
  IFDEQ,
  IFDNE;

  static final String SYNTAX = "IFEQ value|IFNE value|IFDEQ digest|IFDNE digest";

  private static final Comparison[] ALL = values();

  static @Nullable Comparison named(Slice option) {
    for (Comparison comparison : ALL) {
      if (option.is(comparison.name())) {
        return comparison;
      }
    }
    return null;
  }

  /** A missing key, whose value is null, differs from everything. */
  boolean holds(@Nullable Slice value, Slice operand) {
    boolean same =
        value != null
            && ((this == IFEQ || this == IFNE)
                ? value.contentEquals(operand)
                : Digest.matches(value, operand));
    return same == (this == IFEQ || this == IFDEQ);
  }
}
