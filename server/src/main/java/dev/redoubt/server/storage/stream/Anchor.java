package dev.redoubt.server.storage.stream;

/** The key that holds a stream's header. */
public interface Anchor {
  boolean exists();

  /** Where the header is now, in a key that exists. */
  long header();

  /** Makes the key, and returns room for its header. */
  long create();

  /** Comes before a write that adds or removes entries. */
  void beforeChange();

  /** Comes before any other write, which is saved and logged but disturbs no one who watches. */
  void beforeBookkeeping();
}
