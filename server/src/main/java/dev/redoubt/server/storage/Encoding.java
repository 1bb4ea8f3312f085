package dev.redoubt.server.storage;

import org.jspecify.annotations.Nullable;

/** How the bytes of a value are to be read. At most 32, and never stored outside the process. */
@SuppressWarnings({"EnumOrdinal", "ImmutableEnumChecker"})
enum Encoding {
  /** Called an integer when it spells one. */
  STRING(ValueType.STRING, "embstr", null),
  /** The result of arithmetic on decimals, which is never called an integer. */
  DECIMAL_STRING(ValueType.STRING, "embstr", null),
  RAW_STRING(ValueType.STRING, "raw", null),
  LONG_STRING(ValueType.STRING, "raw", LongString.STRUCTURE),

  PACKED_HASH(ValueType.HASH, "listpack", null),
  TABLE_HASH(ValueType.HASH, "hashtable", TableRows.OF_PAIRS),
  PACKED_TIMED_HASH(ValueType.HASH, "listpackex", null),
  TABLE_TIMED_HASH(ValueType.HASH, "hashtable", TableTimedRows.STRUCTURE),

  PACKED_LIST(ValueType.LIST, "listpack", null),
  PAGED_LIST(ValueType.LIST, "quicklist", ListValue.PAGES),

  INTEGER_SET(ValueType.SET, "intset", null),
  PACKED_SET(ValueType.SET, "listpack", null),
  TABLE_SET(ValueType.SET, "hashtable", TableRows.OF_NAMES),

  STREAM(ValueType.STREAM, "stream", StreamAnchor.STRUCTURE),
  PACKED_ZSET(ValueType.ZSET, "listpack", null),
  INDEXED_ZSET(ValueType.ZSET, "skiplist", IndexedSortedSet.STRUCTURE),

  BLOOM(ValueType.BLOOM, "raw", BloomValue.STRUCTURE);

  private static final Encoding[] BY_CODE = values();

  final ValueType type;

  /** Redis's name for its counterpart. */
  final String label;

  /** Null if the value lies wholly inside its entry. */
  final @Nullable Structure structure;

  Encoding(ValueType type, String label, @Nullable Structure structure) {
    this.type = type;
    this.label = label;
    this.structure = structure;
  }

  /** Whether this is of a hash whose fields may have deadlines. */
  boolean timesFields() {
    return this == PACKED_TIMED_HASH || this == TABLE_TIMED_HASH;
  }

  int code() {
    return ordinal();
  }

  static Encoding of(int code) {
    return BY_CODE[code];
  }
}
