package dev.redoubt.server.storage.memory;

import dev.redoubt.bytes.Memory;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;

/**
 * A walk over a structure that moves some of its blocks, in steps between which anything may be
 * written.
 *
 * <p>A structure describes the walk as nested loops, each of which says whether it has finished.
 * When a step's effort is spent they all return false, and the same calls in the next step take up
 * the positions where they stopped. So a position is never an address, but a rank or a hash that is
 * harmless whatever has happened to the structure. At worst a block is missed and stays put.
 */
public final class Relocation {
  /** Which blocks move. */
  public interface Choice {
    /** A quick first look, for which the block need not be read. It may be a false alarm. */
    boolean mayLeave(long block);

    boolean mustLeave(long block, long bytes);
  }

  private static final int MAX_DEPTH = 8;

  // Effort is counted in looks at an address, which take a few nanoseconds.
  private static final int ROUND_EFFORT = 16;
  private static final int BYTES_PER_EFFORT = 16;
  private static final int MOVE_EFFORT = 32;

  private final Allocator allocator;
  private final Choice choice;
  private final long[] positions = new long[MAX_DEPTH];
  private int depth;
  private long effortLeft;
  private long movedBlocks;

  public Relocation(Allocator allocator, Choice choice) {
    this.allocator = allocator;
    this.choice = choice;
  }

  public void beginStep(int effort) {
    effortLeft = effort;
  }

  public boolean isSpent() {
    return effortLeft <= 0;
  }

  public void spend(long effort) {
    effortLeft -= effort;
  }

  public long movedBlocks() {
    return movedBlocks;
  }

  /** Forgets where the loops had stopped. */
  public void rewind() {
    Arrays.fill(positions, depth, MAX_DEPTH, 0);
  }

  /** Goes from position 0 to {@code end}. Each round returns the position of the next. */
  public boolean loop(long end, LongUnaryOperator round) {
    int level = depth++;
    // One round is always made, so that a step gets somewhere however little its effort.
    for (boolean first = true; positions[level] < end && (first || !isSpent()); first = false) {
      positions[level] = round.applyAsLong(positions[level]);
      spend(ROUND_EFFORT);
    }
    depth--;
    boolean finished = positions[level] >= end;
    if (finished) {
      rewind();
    }
    return finished;
  }

  /** Walks one part for each number below {@code count}. */
  public boolean each(long count, LongPredicate part) {
    return loop(count, index -> part.test(index) ? index + 1 : index);
  }

  public boolean inTurn(BooleanSupplier... parts) {
    return each(parts.length, index -> parts[(int) index].getAsBoolean());
  }

  public boolean mayLeave(long block) {
    spend(1);
    return choice.mayLeave(block);
  }

  /** If it says yes, the caller moves the block. */
  public boolean mustLeave(long block, long bytes) {
    if (!mayLeave(block) || !choice.mustLeave(block, bytes)) {
      return false;
    }
    movedBlocks++;
    spend(MOVE_EFFORT + bytes / BYTES_PER_EFFORT);
    return true;
  }

  /** Returns where the block lies now. */
  public long move(long block, long bytes) {
    if (!mustLeave(block, bytes)) {
      return block;
    }
    long moved = allocator.duplicate(block, bytes);
    allocator.free(block, bytes);
    return moved;
  }

  /** For a block that has to be read to learn its size. */
  public long move(long block, LongUnaryOperator sizeOf) {
    return mayLeave(block) ? move(block, sizeOf.applyAsLong(block)) : block;
  }

  /** Moves the block whose address lies at {@code field}. */
  public void moveAt(long field, long bytes) {
    Memory.putLong(field, move(Memory.getLong(field), bytes));
  }
}
