package dev.redoubt.server.storage.stream;

/** The key that holds a stream's header. */
public interface Anchor {
  boolean exists();

  /** Where the header is now, in a key that exists. */
  long header();

  /** Makes the key, and returns room for its header. */
  long create();

  void beforeAppend();

  /** Comes before entries are removed, of which {@code id} is the last. */
  void beforeDeleting(StreamId id);

  /** Comes before any other write, which is saved and logged but disturbs no one who watches. */
  void beforeBookkeeping();
}
