package dev.redoubt.server.declaration;

/**
 * A keyspace event: the word by which subscribers learn what happened to a key.
 *
 * @param isArrival whether a whole value came from elsewhere, as by {@code RENAME}. The key then
 *     counts as new even if it existed.
 */
public record Event(String name, EventClass kind, boolean isArrival) {
  /** A change that has no event of its own. The generic ones still follow from it. */
  public static final Event NONE = new Event("", EventClass.GENERIC);

  public static final Event EXPIRE = new Event("expire", EventClass.GENERIC);

  public Event(String name, EventClass kind) {
    this(name, kind, false);
  }

  public static Event arrival(String name) {
    return new Event(name, EventClass.GENERIC, true);
  }
}
