package dev.redoubt.server.persistence;

/**
 * How RDB holds a stream. Numbers are lengths, except where a size in bytes is given.
 *
 * <pre>
 * stream   | count | page... | length | last ID | first ID | greatest deleted ID | ever added |
 *          | count | group... | idempotent producers |
 * page     | first ID, as a string (16) | listpack, as a string |
 * listpack | live | deleted | count | field... | 0 | entry... |
 * entry    | flags | ID less the first, in two parts | value... | elements so far |
 *          or, with other fields than the page's:    | count | field and value... |
 * group    | name | last delivered ID | entries read | count | pending... | count | consumer... |
 *          | count | ID (16) of a released entry... |
 * pending  | ID (16) | delivered at (8) | deliveries |
 * consumer | name | seen at (8) | active at (8) | count | ID (16) of a pending entry... |
 * </pre>
 *
 * <p>Each type has all that the ones before it have, and what its name says.
 */
final class StreamFormat {
  static final int TYPE_OLDEST = 15;
  static final int TYPE_WITH_COUNTERS = 19;
  static final int TYPE_WITH_ACTIVE_TIMES = 21;
  static final int TYPE_WITH_PRODUCERS = 26;
  static final int TYPE_WITH_RELEASED = 27;

  static final int DELETED_FLAG = 1;
  static final int SAME_FIELDS_FLAG = 2;

  private StreamFormat() {}

  static boolean isStream(int type) {
    return switch (type) {
      case TYPE_OLDEST,
          TYPE_WITH_COUNTERS,
          TYPE_WITH_ACTIVE_TIMES,
          TYPE_WITH_PRODUCERS,
          TYPE_WITH_RELEASED ->
          true;
      default -> false;
    };
  }

  /** The number that ends an entry, by which Redis walks backwards. */
  static long elementsOfEntry(long fields, boolean sameFields) {
    return 3 + (sameFields ? fields : 1 + 2 * fields);
  }

  static void require(boolean isConsistent) {
    if (!isConsistent) {
      throw new RdbException("the stream is malformed");
    }
  }
}
