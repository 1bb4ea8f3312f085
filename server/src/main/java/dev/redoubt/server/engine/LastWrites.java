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

  // The unit of the log that is being written. Where it ends is not yet known.
  private final int[] writtenSlots = new int[SLOTS];
  private int writtenCount;
  private boolean wroteWidely;
  private boolean readWidely;
  private long newestRead = NOTHING;

  /** Forgets an earlier log, and counts every key as written at {@code offset}. */
  void restartAt(long offset) {
    Arrays.fill(offsets, 0);
    everyKey = offset;
  }

  void noteWrite(Slice key) {
    if (writtenCount < writtenSlots.length) {
      writtenSlots[writtenCount++] = slot(key);
    } else {
      wroteWidely = true;
    }
  }

  void noteRead(Slice key) {
    newestRead = Math.max(newestRead, Math.max(everyKey, offsets[slot(key)]));
  }

  void afterCommand(Keyspace keyspace) {
    wroteWidely |= keyspace.hasChangedWidely();
    readWidely |= keyspace.hasReadWidely();
    for (int i = 0; i < keyspace.openEntries(); i++) {
      Entry entry = keyspace.openEntry(i);
      if (entry.isChanged()) {
        noteWrite(entry.key());
      } else {
        noteRead(entry.key());
      }
    }
  }

  /** Dates the unit's writes, and returns how much of the log its replies reveal. */
  long endUnit(long logEnd) {
    long revealed = writtenCount > 0 || wroteWidely || readWidely ? logEnd : newestRead;
    while (writtenCount > 0) {
      offsets[writtenSlots[--writtenCount]] = logEnd;
    }
    if (wroteWidely) {
      everyKey = logEnd;
    }
    wroteWidely = false;
    readWidely = false;
    newestRead = NOTHING;
    return revealed;
  }

  private static int slot(Slice key) {
    return (int) key.hash() & (SLOTS - 1);
  }
}
