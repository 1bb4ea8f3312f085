package dev.redoubt.server.storage.table;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;

/**
 * Searches one table for many keys. Like a {@link Lookahead} it takes each step for all of them
 * before the next, so cache misses overlap. No branch asks whether a key is there, since in an
 * intersection that cannot be predicted.
 */
public final class BatchSearch {
  private static final int KEYS_PER_ROUND = 128;

  private final int[] tags = new int[KEYS_PER_ROUND];

  /** The keys whose tags are in the table. */
  private final int[] candidates = new int[KEYS_PER_ROUND];

  private final Slice key = new Slice();

  /** Keeps the loads from being optimised away. */
  long sink;

  /** Gives each of {@code count} keys, which are {@link Blob}s, its record or 0. */
  public void find(long table, long[] keys, long[] records, int count) {
    for (int from = 0; from < count; from += KEYS_PER_ROUND) {
      int round = Math.min(KEYS_PER_ROUND, count - from);
      findHomes(table, keys, records, from, round);
      confirm(table, keys, records, findCandidates(records, from, round));
    }
  }

  private void findHomes(long table, long[] keys, long[] homes, int from, int count) {
    for (int i = 0; i < count; i++) {
      long hash = Directory.salted(table, Blob.read(keys[from + i], key).hash());
      long segment = Directory.segmentFor(table, hash);
      tags[i] = Segment.tagFor(hash, Segment.depth(segment));
      homes[from + i] = Segment.home(segment, tags[i]);
    }
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += Memory.warm(homes[from + i]);
    }
    sink = sum;
  }

  /** Turns each home into the first record that has the key's tag, or 0, and counts the records. */
  private int findCandidates(long[] records, int from, int count) {
    int found = 0;
    for (int i = 0; i < count; i++) {
      long slot = Memory.getLong(Segment.seek(records[from + i], tags[i]));
      int hasTag = ((Segment.tagOf(slot) ^ tags[i]) - 1) >>> (Integer.SIZE - 1);
      int isCandidate = hasTag & Long.signum(~slot);
      records[from + i] = Segment.recordOf(slot) & -isCandidate;
      candidates[found] = from + i;
      found += isCandidate;
    }
    return found;
  }

  private void confirm(long table, long[] keys, long[] records, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += Memory.warm(records[candidates[i]]);
    }
    sink += sum;
    for (int i = 0; i < count; i++) {
      int index = candidates[i];
      if (!Blob.holds(records[index], Blob.read(keys[index], key))) {
        records[index] = HashTable.find(table, key);
      }
    }
  }
}
