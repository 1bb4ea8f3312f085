package dev.redoubt.server.persistence;

import dev.redoubt.server.config.RdbDialect;
import java.util.Locale;

/**
 * The numbers of the RDB format.
 *
 * <pre>
 * file    | "REDIS" | version (4 digits) | item... | END | CRC64 of all before it (8) |
 * item    | AUX | name | value |   or   | SELECT | length |   or   a key
 * key     | EXPIRE_MILLIS | deadline (8) | type | name | value |     the first two only if timed
 * string  | length | bytes |   or   | 11 and a form (6 bits) | as the form says |
 * length  | 00 and 6 bits |   | 01 and 14 bits |   | 0x80 | 32 bits |   | 0x81 | 64 bits |
 * </pre>
 *
 * <p>Lengths are big-endian, and every other number is little-endian.
 */
final class Rdb {
  static final String MAGIC = "REDIS";
  static final int VERSION_DIGITS = 4;

  /** The newest that both Redis and Valkey open. */
  static final int WRITTEN_VERSION = 11;

  /** The first in which Redis has deadlines of fields. Valkey does not open it. */
  private static final int TIMED_FIELDS_VERSION = 12;

  static final int OLDEST_VERSION = 6;
  static final int NEWEST_VERSION = 14;

  /** Valkey's files begin with this and three digits, and number their versions on their own. */
  static final String VALKEY_MAGIC = "VALKEY";

  static final int VALKEY_VERSION = 80;

  static final int TYPE_STRING = 0;
  static final int TYPE_LIST = 1;
  static final int TYPE_SET = 2;
  static final int TYPE_ZSET_WITH_TEXT_SCORES = 3;
  static final int TYPE_HASH = 4;
  static final int TYPE_ZSET = 5;
  static final int TYPE_MODULE = 7;
  static final int TYPE_HASH_ZIPMAP = 9;
  static final int TYPE_LIST_ZIPLIST = 10;
  static final int TYPE_SET_INTSET = 11;
  static final int TYPE_ZSET_ZIPLIST = 12;
  static final int TYPE_HASH_ZIPLIST = 13;
  static final int TYPE_LIST_OF_ZIPLISTS = 14;
  static final int TYPE_HASH_LISTPACK = 16;
  static final int TYPE_ZSET_LISTPACK = 17;
  static final int TYPE_LIST_OF_LISTPACKS = 18;
  static final int TYPE_SET_LISTPACK = 20;
  static final int TYPE_VALKEY_TIMED_HASH = 22;
  static final int TYPE_TIMED_HASH = 24;
  static final int TYPE_TIMED_HASH_LISTPACK = 25;
  static final int TYPE_ARRAY = 28;

  /** Codes from here up are not types, and no key follows them. */
  static final int FIRST_OPCODE = 0xF0;

  /** In a file of Valkey's, the same code marks slots that a cluster was still importing. */
  static final int KEY_METADATA = 0xF3;

  static final int SLOT_SIZES = 0xF4;
  static final int FUNCTION = 0xF5;
  static final int MODULE_DATA = 0xF7;
  static final int IDLE_SECONDS = 0xF8;
  static final int FREQUENCY = 0xF9;
  static final int AUX = 0xFA;
  static final int TABLE_SIZES = 0xFB;
  static final int EXPIRE_MILLIS = 0xFC;
  static final int EXPIRE_SECONDS = 0xFD;
  static final int SELECT = 0xFE;
  static final int END = 0xFF;

  static final int LENGTH_14_BITS = 0x40;
  static final int LENGTH_32_BITS = 0x80;
  static final int LENGTH_64_BITS = 0x81;

  static final int STRING_INT8 = 0xC0;
  static final int STRING_INT16 = 0xC1;
  static final int STRING_INT32 = 0xC2;
  static final int STRING_COMPRESSED = 0xC3;

  private Rdb() {}

  static boolean isReadable(int version) {
    return (version >= OLDEST_VERSION && version <= NEWEST_VERSION) || version == VALKEY_VERSION;
  }

  /** The oldest version that can hold the data. */
  static int versionFor(boolean hasTimedFields, RdbDialect dialect) {
    if (!hasTimedFields) {
      return WRITTEN_VERSION;
    }
    return dialect == RdbDialect.VALKEY ? VALKEY_VERSION : TIMED_FIELDS_VERSION;
  }

  static String header(int version) {
    return version == VALKEY_VERSION
        ? String.format(Locale.ROOT, "%s%03d", VALKEY_MAGIC, version)
        : String.format(Locale.ROOT, "%s%04d", MAGIC, version);
  }

  /** Names a type for an error message. */
  static String describeType(int type) {
    String name =
        switch (type) {
          case TYPE_STRING -> "string";
          case TYPE_LIST, TYPE_LIST_ZIPLIST, TYPE_LIST_OF_ZIPLISTS, TYPE_LIST_OF_LISTPACKS ->
              "list";
          case TYPE_SET, TYPE_SET_INTSET, TYPE_SET_LISTPACK -> "set";
          case TYPE_ZSET, TYPE_ZSET_WITH_TEXT_SCORES, TYPE_ZSET_ZIPLIST, TYPE_ZSET_LISTPACK ->
              "sorted set";
          case TYPE_HASH,
              TYPE_HASH_ZIPMAP,
              TYPE_HASH_ZIPLIST,
              TYPE_HASH_LISTPACK,
              TYPE_VALKEY_TIMED_HASH,
              TYPE_TIMED_HASH,
              TYPE_TIMED_HASH_LISTPACK ->
              "hash";
          case TYPE_ARRAY -> "array";
          case TYPE_MODULE, 6 -> "module value";
          default -> StreamFormat.isStream(type) ? "stream" : "unknown";
        };
    return name + ", RDB type " + type;
  }
}
