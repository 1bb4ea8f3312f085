package dev.redoubt.server.storage;

import com.google.common.primitives.Longs;
import dev.redoubt.server.storage.table.HashTable;
import java.util.Arrays;

/**
 * Knows where in a table keys are due to expire.
 *
 * <p>The hashes are cut into ranges of about a hundred keys, and each range has a time before which
 * none of its keys expires. Unlike a queue of keys, this costs a fraction of a bit per key and one
 * comparison per write; unlike sampling, it finds every key. A time that has become too early costs
 * one needless look, which corrects it.
 *
 * <p>Looking at a hundred keys for each that expires would be dear if many did. So a pass that
 * finds few is followed by a rest, after which each range has more.
 */
final class Deadlines {
  static final int NO_RANGE = -1;

  private static final int KEYS_PER_RANGE_BITS = 7;
  private static final long NONE_DUE = Long.MAX_VALUE;

  /** A pass that finds one key in so many has paid its way. */
  private static final int FAIR_LOOKS_PER_KEY = 8;

  /** Each millisecond of rest makes up for this many looks, which take about a tenth as long. */
  private static final int LOOKS_PER_REST_MILLI = 8 * 1024;

  private static final long MAX_REST_MILLIS = 1000;

  private long[] earliest = {NONE_DUE};
  private int rangeBits;
  private long count;

  /** Inexact for far deadlines, which is good enough for an average. */
  private double sum;

  /** No key expires before this, except in the ranges that the current pass has yet to reach. */
  private long earliestOfAll = NONE_DUE;

  /** 0 between passes. */
  private int nextRange;

  // Of the latest pass.
  private long needlessLooks;
  private long endedAt;

  long count() {
    return count;
  }

  long average() {
    return count == 0 ? 0 : (long) (sum / (double) count);
  }

  /** {@code cursor} is the key's place in its table. */
  void change(long cursor, long oldDeadline, long newDeadline) {
    if (oldDeadline != Entry.NEVER) {
      sum = --count == 0 ? 0 : sum - (double) oldDeadline;
    }
    if (newDeadline != Entry.NEVER) {
      count++;
      sum += (double) newDeadline;
      if (oldDeadline == Entry.NEVER || newDeadline < oldDeadline) {
        note(rangeOf(cursor), newDeadline);
      }
    }
  }

  void note(int range, long deadline) {
    earliest[range] = Math.min(earliest[range], Math.min(deadline, NONE_DUE - 1));
    earliestOfAll = Math.min(earliestOfAll, deadline);
  }

  /**
   * The next range that may hold expired keys, or {@link #NO_RANGE} at the end of a pass. The
   * caller must {@link #note} the deadlines that it leaves there.
   */
  int takeDueRange(long now, long keys) {
    if (nextRange == 0) {
      if (!isDue(now)) {
        return NO_RANGE;
      }
      fitTo(keys);
      earliestOfAll = NONE_DUE;
      needlessLooks = 0;
    }
    while (nextRange < earliest.length) {
      int range = nextRange++;
      if (earliest[range] < now) {
        earliest[range] = NONE_DUE;
        return range;
      }
      earliestOfAll = Math.min(earliestOfAll, earliest[range]);
    }
    nextRange = 0;
    endedAt = now;
    return NO_RANGE;
  }

  /** Tells what the range that was due held. */
  void noteLook(int keys, int dueKeys) {
    needlessLooks += keys - (long) dueKeys * FAIR_LOOKS_PER_KEY;
  }

  /** This pass has left some of what is due to the next. */
  void forgoRest() {
    needlessLooks = Long.MIN_VALUE / 2;
  }

  /** Between passes: whether it is time for another. */
  boolean isDue(long now) {
    long restMillis = Math.min(needlessLooks / LOOKS_PER_REST_MILLI, MAX_REST_MILLIS);
    return earliestOfAll < now && Math.abs(now - endedAt) >= restMillis;
  }

  /** The table's cursor at which {@code range} begins. */
  long cursor(int range) {
    return (long) range << (HashTable.CURSOR_BITS - rangeBits);
  }

  int ranges() {
    return earliest.length;
  }

  int rangeOf(long cursor) {
    return (int) (cursor >>> (HashTable.CURSOR_BITS - rangeBits));
  }

  /** Says whether a range may hold deadlines. If so, the caller must {@link #note} them again. */
  boolean take(int range) {
    if (earliest[range] == NONE_DUE) {
      return false;
    }
    earliest[range] = NONE_DUE;
    return true;
  }

  /** If the ranges change, a pass that is under way starts over. */
  void fitTo(long keys) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(keys >> KEYS_PER_RANGE_BITS);
    if (bits <= rangeBits && bits >= rangeBits - 1) {
      return;
    }
    long[] resized = new long[1 << bits];
    Arrays.fill(resized, NONE_DUE);
    int finest = Math.max(bits, rangeBits);
    for (int i = 0; i < 1 << finest; i++) {
      int range = i >> (finest - bits);
      resized[range] = Math.min(resized[range], earliest[i >> (finest - rangeBits)]);
    }
    earliest = resized;
    rangeBits = bits;
    earliestOfAll = Longs.min(resized);
    nextRange = 0;
  }
}
