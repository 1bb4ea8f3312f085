package dev.redoubt.server.memory;

import dev.redoubt.protocol.config.Settings;
import dev.redoubt.server.config.MemorySettings;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.storage.Compaction;
import dev.redoubt.server.storage.Keyspace;
import dev.redoubt.server.storage.memory.SlabAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Starts a {@link Compaction} when enough can be gained, and paces writes by it at the memory
 * limit.
 *
 * <p>When values change their size, eviction leaves holes in the pages of the old size while the
 * new size takes further pages. A pass frees its pages only towards its end, so writes get an
 * allowance of new pages that is released as the pass proceeds.
 */
final class Compactor {
  /** Of the limit. It is both the waste that starts a pass and the growth during one. */
  private static final int ALLOWANCE_DIVISOR = 100;

  /** So much of the allowance is there before any block has moved. */
  private static final double HEAD_START = 0.25;

  /** Past this much growth while compaction rests, writes wait for it. */
  private static final int ALLOWANCES_AT_REST = 2;

  private static final long NOTABLE_GROWTH_BYTES = 1 << 20;

  private final Engine engine;
  private final Keyspace keyspace;
  private final SlabAllocator allocator;

  private boolean enabled;
  private long leastBytes;
  private int leastPercent;
  private long lineBytes;

  private @Nullable Compaction pass;
  private long heldAtStart;
  private long heldAtLastStep;

  /** Waste that the last pass could not get at, and that is no reason for another. */
  private long stubbornBytes;

  private long surplusAtStart;

  Compactor(Engine engine) {
    this.engine = engine;
    keyspace = engine.keyspace();
    allocator = engine.allocator();
    Settings settings = engine.settings();
    settings.watch(MemorySettings.ACTIVEDEFRAG, on -> enabled = on);
    settings.watch(MemorySettings.ACTIVE_DEFRAG_IGNORE_BYTES, bytes -> leastBytes = bytes);
    settings.watch(MemorySettings.ACTIVE_DEFRAG_THRESHOLD_LOWER, share -> leastPercent = share);
  }

  /** What the allocator should hold at most. */
  void setLine(long bytes) {
    lineBytes = bytes;
  }

  boolean isRunning() {
    return pass != null;
  }

  boolean isOverLine() {
    return allocator.heldBytes() > lineBytes;
  }

  /** Fast writes could use up many allowances before the next tick. */
  void noteGrowth() {
    if (allocator.heldBytes() - heldAtLastStep > NOTABLE_GROWTH_BYTES) {
      heldAtLastStep = allocator.heldBytes();
      engine.housekeeping().wake();
    }
  }

  boolean isBehind() {
    long growth = allocator.heldBytes() - Math.max(lineBytes, heldAtStart);
    if (growth <= 0) {
      return false;
    }
    if (mustRest()) {
      return growth > ALLOWANCES_AT_REST * allowance()
          && enabled
          && allocator.surplusBytes() > allowance();
    }
    return pass != null
        && (double) growth
            > (HEAD_START + (1 - HEAD_START) * pass.progress()) * (double) allowance();
  }

  /** Says whether it did something. */
  boolean step() {
    heldAtLastStep = allocator.heldBytes();
    if (mustRest()) {
      return false;
    }
    if (pass == null) {
      heldAtStart = allocator.heldBytes();
      if (!isWorthwhile()) {
        return false;
      }
      surplusAtStart = allocator.surplusBytes();
      pass = new Compaction(keyspace, allocator);
    }
    long start = System.nanoTime();
    long movedBefore = pass.movedBlocks();
    boolean over = pass.advance();
    engine.stats().compactedBlocks += pass.movedBlocks() - movedBefore;
    engine.stats().compactionNanos += System.nanoTime() - start;
    if (over) {
      // Writes can hide a few blocks from one pass. A pass that frees little has met something
      // else.
      stubbornBytes = pass.missedBytes() > surplusAtStart / 10 * 9 ? pass.missedBytes() : 0;
      pass = null;
    }
    return true;
  }

  /** Both hold addresses from one slice to the next. */
  private boolean mustRest() {
    return keyspace.isSavingLargeValue() || engine.availability().isLoading();
  }

  private boolean isWorthwhile() {
    long wanted = Math.max(leastBytes, allocator.usedBytes() / 100 * leastPercent);
    if (isOverLine()) {
      wanted = Math.min(wanted, allowance());
    } else if (keyspace.awaitingReclaim() > 0 || engine.isExpiring()) {
      return false;
    }
    long surplus = allocator.surplusBytes();
    stubbornBytes = Math.min(stubbornBytes, surplus);
    return enabled && surplus - stubbornBytes >= wanted;
  }

  private long allowance() {
    return Math.max(
        lineBytes / ALLOWANCE_DIVISOR, MemorySettings.ACTIVE_DEFRAG_IGNORE_BYTES.defaultValue());
  }
}
