package dev.redoubt.server.storage;

import static java.util.Objects.requireNonNull;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Allocator;
import dev.redoubt.server.storage.memory.SizeClasses;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The blocks of {@link LongString}s that are being read from outside the engine. Three rules keep
 * those bytes still: a string moves to a new block before it is overwritten, a freed block waits
 * here for its last {@link Loan}, and compaction passes a lent block over.
 */
final class Loans {
  private static final class Lent {
    int loans;

    /** 0 for as long as a string has the block. */
    long orphanBytes;
  }

  private final Allocator allocator;
  private final Map<Long, Lent> byBlock = new HashMap<>();
  private final Queue<Loan> returned = new ConcurrentLinkedQueue<>();
  private long orphanBytes;

  Loans(Allocator allocator) {
    this.allocator = allocator;
  }

  Loan lend(long block, Slice bytes) {
    byBlock.computeIfAbsent(block, _ -> new Lent()).loans++;
    return new Loan(this, block, bytes);
  }

  boolean isLent(long block) {
    return !byBlock.isEmpty() && byBlock.containsKey(block);
  }

  /** At once, or when the block's last loan has ended. */
  void free(long block, long bytes) {
    Lent lent = byBlock.get(block);
    if (lent == null) {
      allocator.free(block, bytes);
    } else {
      lent.orphanBytes = bytes;
      orphanBytes += SizeClasses.roundUp(bytes);
    }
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
      Lent lent = requireNonNull(byBlock.get(loan.block));
      if (--lent.loans == 0) {
        byBlock.remove(loan.block);
        if (lent.orphanBytes > 0) {
          orphanBytes -= SizeClasses.roundUp(lent.orphanBytes);
          allocator.free(loan.block, lent.orphanBytes);
        }
      }
    }
  }
}
