package dev.redoubt.server.engine;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.Database;
import dev.redoubt.server.storage.Entry;
import java.util.List;

/**
 * Hears of everything that happens to keys, with no help from the commands. A feature {@linkplain
 * Observers#keep keeps} one only while it is in use, so that it costs nothing otherwise. It must
 * not open or change keys.
 */
public interface Observer {
  /**
   * A command has run, nested or not, and has perhaps failed. The entries that it opened are still
   * open in {@link Call#keyspace}, where each says whether it has changed.
   */
  void afterCommand(Call call);

  /** A key is about to be deleted because its time has come. */
  default void expired(Database database, Slice key) {}

  /** A key is about to be deleted to make room. To most observers that is like its expiry. */
  default void evicted(Database database, Slice key) {
    expired(database, key);
  }

  /** Fields of a hash have expired. To most observers that is a change like the key's expiry. */
  default void fieldsExpired(Database database, Slice key, List<Slice> fields, boolean keyIsGone) {
    expired(database, key);
  }

  /** A command looked for a key to read, and it is missing. */
  default void missed(Entry entry) {}

  /** Every key is gone, and no command did it: a replica is about to load its primary's data. */
  default void cleared() {}

  /** A batch of commands or a slice of background work is over, and posts are about to leave. */
  default void beforePosts() {}
}
