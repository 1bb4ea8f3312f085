package dev.redoubt.server.engine;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.Keyspace;
import java.util.Arrays;

/**
 * Knows how much of the log a command's reply reveals, so that a read waits only for writes to its
 * own keys. Keys that share a slot wait for each other needlessly, which is safe.
 */
final class LastWrites {
  /** The offset of a reply that shows no data. */
  static final long NOTHING = -1;

  private static final int SLOTS = 1 << 13;

  private final long[] offsets = new long[SLOTS];
  private long everyKey;

  /** Forgets an earlier log, and counts every key as written at {@code offset}. */
  void restartAt(long offset) {
    Arrays.fill(offsets, 0);
    everyKey = offset;
  }

  void note(Slice key, long offset) {
    offsets[slot(key)] = offset;
  }

  /** Notes the writes of the command that has just run, and returns what it reveals. */
  long afterCommand(Keyspace keyspace, long logEnd) {
    if (keyspace.hasChangedWidely()) {
      everyKey = logEnd;
    }
    long revealed = keyspace.hasChangedWidely() || keyspace.hasReadWidely() ? logEnd : NOTHING;
    for (int i = 0; i < keyspace.openEntries(); i++) {
      Entry entry = keyspace.openEntry(i);
      if (entry.isChanged()) {
        note(entry.key(), logEnd);
      }
      revealed = Math.max(revealed, Math.max(everyKey, offsets[slot(entry.key())]));
    }
    return revealed;
  }

  private static int slot(Slice key) {
    return (int) key.hash() & (SLOTS - 1);
  }
}
