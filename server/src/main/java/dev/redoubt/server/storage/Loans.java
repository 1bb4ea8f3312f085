package dev.redoubt.server.storage;

import static java.util.Objects.requireNonNull;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Relocation;
import dev.redoubt.server.storage.memory.SizeClasses;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The records whose strings are being read from outside the engine. Three rules keep those bytes
 * still: a write first moves its key to a new block, a discarded record waits here for its last
 * {@link Loan}, and compaction passes a lent block over.
 */
final class Loans {
  /** Below this, a loan costs more than the copies that it saves. */
  private static final int MIN_BYTES = 16 * 1024;

  private static final class Lent {
    int loans;

    /** 0 for as long as a key has the record. */
    long orphanBytes;
  }

  private final Keyspace keyspace;
  private final Map<Long, Lent> byRecord = new HashMap<>();
  private final Queue<Loan> returned = new ConcurrentLinkedQueue<>();
  private long orphanBytes;

  Loans(Keyspace keyspace) {
    this.keyspace = keyspace;
  }

  static boolean isLongEnough(int length) {
    return length >= MIN_BYTES;
  }

  Loan lend(long record, Slice bytes) {
    byRecord.computeIfAbsent(record, _ -> new Lent()).loans++;
    return new Loan(this, record, bytes);
  }

  boolean isLent(long record) {
    return !byRecord.isEmpty() && byRecord.containsKey(record);
  }

  /** The same choice, without the blocks that are lent. */
  Relocation.Choice sparingLent(Relocation.Choice choice) {
    return new Relocation.Choice() {
      @Override
      public boolean mayLeave(long block) {
        return choice.mayLeave(block);
      }

      @Override
      public boolean mustLeave(long block, long bytes) {
        return choice.mustLeave(block, bytes) && !isLent(block);
      }
    };
  }

  /** Says whether a discarded record is still needed. If so, it is discarded again later. */
  boolean adopt(long record) {
    Lent lent = byRecord.isEmpty() ? null : byRecord.get(record);
    if (lent != null) {
      lent.orphanBytes = SizeClasses.roundUp(KeyRecord.size(record));
      orphanBytes += lent.orphanBytes;
    }
    return lent != null;
  }

  /** The memory that only loans keep in use. */
  long orphanBytes() {
    return orphanBytes;
  }

  /** On any thread. */
  void noteReturn(Loan loan) {
    returned.add(loan);
  }

  void settle() {
    for (Loan loan; (loan = returned.poll()) != null; ) {
      Lent lent = requireNonNull(byRecord.get(loan.record));
      if (--lent.loans == 0) {
        byRecord.remove(loan.record);
        if (lent.orphanBytes > 0) {
          orphanBytes -= lent.orphanBytes;
          keyspace.reclaimer.discard(loan.record);
        }
      }
    }
  }
}
