package dev.redoubt.server.declaration;

/** What a letter of {@code notify-keyspace-events} turns on, in the order Redis shows them. */
public enum EventClass {
  GENERIC('g'),
  STRING('$'),
  LIST('l'),
  SET('s'),
  HASH('h'),
  SORTED_SET('z'),
  EXPIRED('x'),
  EVICTED('e'),
  STREAM('t'),
  MODULE('d'),
  ARRAY('a'),
  NEW('n'),
  OVERWRITTEN('o'),
  TYPE_CHANGED('c'),
  ON_KEYSPACE('K'),
  ON_KEYEVENT('E'),
  KEY_MISS('m'),
  ON_SUBKEYSPACE('S'),
  ON_SUBKEYEVENT('T'),
  ON_SUBKEYSPACE_ITEM('I'),
  ON_SUBKEYSPACE_EVENT('V');

  public final char letter;

  EventClass(char letter) {
    this.letter = letter;
  }

  /** The class of the events of a family, by the name of its group. */
  public static EventClass ofGroup(String group) {
    return switch (group) {
      case "string", "bitmap", "hyperloglog" -> STRING;
      case "list" -> LIST;
      case "set" -> SET;
      case "hash" -> HASH;
      case "sorted-set", "geo" -> SORTED_SET;
      case "stream" -> STREAM;
      case "bf" -> MODULE;
      default -> GENERIC;
    };
  }
}
