package dev.redoubt.server.storage;

import dev.redoubt.server.storage.memory.Evacuation;
import dev.redoubt.server.storage.memory.Relocation;
import dev.redoubt.server.storage.memory.SlabAllocator;

/**
 * One pass that gives back the memory in partly filled pages, by moving the blocks of the emptiest
 * into the others. It goes in steps, with no entry open and no large value being saved.
 */
public final class Compaction {
  /** About a tenth of a millisecond. */
  private static final int EFFORT_PER_STEP = 16 * 1024;

  private enum Stage {
    CLOSING,
    MOVING,
    REOPENING
  }

  private final Evacuation evacuation;
  private final Relocation relocation;
  private final KeyspaceWalk walk;
  private Stage stage = Stage.CLOSING;
  private long blocksToMove;
  private double progress;
  private long missedBytes;

  public Compaction(Keyspace keyspace, SlabAllocator allocator) {
    evacuation = new Evacuation(allocator);
    relocation = new Relocation(allocator, evacuation);
    walk = new KeyspaceWalk(keyspace, relocation);
  }

  /** Says whether the pass is over. */
  public boolean advance() {
    switch (stage) {
      case CLOSING -> close();
      case MOVING -> move();
      case REOPENING -> {
        return evacuation.reopenSome();
      }
    }
    return false;
  }

  /** The share of the blocks that have left, from 0 to 1. */
  public double progress() {
    return progress;
  }

  public long movedBlocks() {
    return relocation.movedBlocks();
  }

  /** The size of the pages that a finished pass could not empty. */
  public long missedBytes() {
    return missedBytes;
  }

  private void close() {
    if (evacuation.closeSome()) {
      blocksToMove = evacuation.blocksLeft();
      stage = Stage.MOVING;
    }
  }

  private void move() {
    long left = evacuation.blocksLeft();
    progress = left == 0 ? 1 : 1 - (double) left / (double) blocksToMove;
    if (left == 0 || walk.advance(EFFORT_PER_STEP)) {
      missedBytes = evacuation.closedBytes();
      stage = Stage.REOPENING;
    }
  }
}
