package dev.redoubt.server.storage;

import com.google.common.primitives.Longs;
import dev.redoubt.server.storage.table.Gatherer;
import dev.redoubt.server.storage.table.HashTable;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Deletes the keys that would be missed least, judging by a sample.
 *
 * <p>Samples are not drawn at random but swept up by a cursor that goes round each table. The order
 * of hashes is as good as random, every key is looked at once in each turn, and the slots lie side
 * by side. One sample serves many evictions, so its records are loaded together, and nothing is
 * kept from it that a write could outdate.
 */
public final class Evictor {
  /** What decides between the keys of a sample. */
  public enum Order {
    /** Whatever {@link Usage} tracks. */
    USAGE,
    DEADLINE,
    CHANCE
  }

  // A sample serves as many evictions as are due, within these bounds. A larger one chooses better.
  private static final int MIN_VICTIMS = 4;
  private static final int MAX_VICTIMS = 32;

  /**
   * With one, the cursor would empty a stretch of the table, whose users count on an even spread.
   */
  private static final int SAMPLES_BY_CHANCE = 2;

  /** Bounds a step where few keys have deadlines. */
  private static final int MAX_RANGES_PER_SAMPLE = 32;

  /** A candidate is its worth followed by its number in this many bits, so that it sorts. */
  private static final int NUMBER_BITS = 16;

  private static final int MAX_CANDIDATES = 1 << NUMBER_BITS;
  private static final long MAX_WORTH = Long.MAX_VALUE >> NUMBER_BITS;

  private final Keyspace keyspace;
  private final List<Database> databases;
  private final Gatherer sample = new Gatherer();
  private final long[] cursors;
  private final long[] evicted = new long[2 * MAX_VICTIMS];

  private Order order = Order.USAGE;
  private boolean onlyTimed;
  private int samplesPerVictim = 1;

  private long[] candidates = new long[0];
  private long[] records = new long[0];
  private int[] homes = new int[0];
  private int count;

  public Evictor(Keyspace keyspace) {
    this.keyspace = keyspace;
    databases = keyspace.databases();
    cursors = new long[databases.size()];
  }

  public void choose(Order order, boolean onlyTimed) {
    this.order = order;
    this.onlyTimed = onlyTimed;
  }

  public void setSamplesPerVictim(int samples) {
    samplesPerVictim = samples;
  }

  /**
   * Evicts a few keys, stopping once no more than {@code goalBytes} are in use or a large value is
   * left to be freed. It says no if there is no key that it may evict. No entry may be open.
   */
  public boolean evictSome(long goalBytes) {
    long keys = 0;
    long eligible = 0;
    for (Database database : databases) {
      keys += database.table.size();
      eligible += eligibleIn(database);
    }
    if (eligible == 0) {
      return false;
    }
    long bytesPerKey = Math.ceilDiv(keyspace.usedBytes(), keys);
    int victims =
        Math.clamp((keyspace.usedBytes() - goalBytes) / bytesPerKey + 1, MIN_VICTIMS, MAX_VICTIMS);
    int samples = order == Order.CHANCE ? SAMPLES_BY_CHANCE : samplesPerVictim;
    gather(Math.min(1, (double) victims * samples / (double) eligible));
    evictWorst(Math.min(Math.ceilDiv(count, samples), evicted.length), goalBytes);
    return true;
  }

  private long eligibleIn(Database database) {
    return onlyTimed ? database.timedKeys() : database.table.size();
  }

  /** Takes the same share of each database, so that their keys compete on equal terms. */
  private void gather(double share) {
    count = 0;
    for (Database database : databases) {
      long eligible = eligibleIn(database);
      long wanted =
          eligible == 0
              ? 0
              : (long) ((double) eligible * share + ThreadLocalRandom.current().nextDouble());
      if (wanted > 0 && onlyTimed) {
        gatherTimed(database, wanted);
      } else if (wanted > 0) {
        gatherAny(database, wanted);
      }
    }
  }

  private void gatherAny(Database database, long wanted) {
    int home = database.number();
    long start = cursors[home];
    cursors[home] = sample.scan(database.table.header, start, HashTable.END, wanted);
    long missing = wanted - sample.size();
    addSample(home);
    if (missing > 0) {
      cursors[home] = sample.scan(database.table.header, 0, start, missing);
      addSample(home);
    }
  }

  /** Passes over the ranges that are known to have no deadline, and corrects the others. */
  private void gatherTimed(Database database, long wanted) {
    int home = database.number();
    Deadlines deadlines = database.table.deadlines;
    deadlines.fitTo(database.table.size());
    long enough = count + wanted;
    int first = deadlines.rangeOf(cursors[home]);
    int rangesLeft = MAX_RANGES_PER_SAMPLE;
    for (int i = 0; i < deadlines.ranges() && rangesLeft > 0 && count < enough; i++) {
      int range = (first + i) & (deadlines.ranges() - 1);
      if (deadlines.take(range)) {
        gatherRange(database, range);
        rangesLeft--;
      }
    }
  }

  private void gatherRange(Database database, int range) {
    Deadlines deadlines = database.table.deadlines;
    long end = deadlines.cursor(range + 1);
    cursors[database.number()] =
        sample.scan(database.table.header, deadlines.cursor(range), end, Long.MAX_VALUE);
    for (int i = 0; i < sample.size(); i++) {
      long deadline = KeyRecord.deadline(sample.record(i));
      if (deadline != Entry.NEVER) {
        deadlines.note(range, deadline);
        add(database.number(), sample.record(i));
      }
    }
  }

  private void addSample(int home) {
    for (int i = 0; i < sample.size(); i++) {
      add(home, sample.record(i));
    }
  }

  private void add(int home, long record) {
    if (count == MAX_CANDIDATES) {
      return;
    }
    if (count == records.length) {
      int room = 2 * count + MAX_VICTIMS;
      candidates = Arrays.copyOf(candidates, room);
      records = Arrays.copyOf(records, room);
      homes = Arrays.copyOf(homes, room);
    }
    candidates[count] = worth(record) << NUMBER_BITS | count;
    records[count] = record;
    homes[count++] = home;
  }

  private long worth(long record) {
    return switch (order) {
      case USAGE -> keyspace.usage().worth(KeyRecord.stamp(KeyRecord.meta(record)));
      case DEADLINE -> Math.min(KeyRecord.deadline(record), MAX_WORTH);
      case CHANCE -> ThreadLocalRandom.current().nextLong() & MAX_WORTH;
    };
  }

  private void evictWorst(int victims, long goalBytes) {
    Arrays.sort(candidates, 0, count);
    int awaiting = keyspace.awaitingReclaim();
    for (int i = 0; i < victims; i++) {
      int number = (int) candidates[i] & (MAX_CANDIDATES - 1);
      evicted[i] = records[number];
      // Two scans that meet may both show a record.
      if (Longs.indexOf(evicted, records[number]) == i) {
        databases.get(homes[number]).evict(records[number]);
      }
      if (keyspace.usedBytes() <= goalBytes || keyspace.awaitingReclaim() > awaiting) {
        return;
      }
    }
  }
}
