package dev.redoubt.server.storage.list;

import dev.redoubt.bytes.Memory;
import dev.redoubt.server.storage.memory.Allocator;
import dev.redoubt.server.storage.memory.SizeClasses;

/**
 * Some consecutive {@link Element}s of a long list, with room on either side, so that both ends
 * grow and shrink without the rest being moved.
 *
 * <pre>
 * | previous (8) | next (8) | count (4) | weight (4) | start (4) | end (4) | bytes (4) |
 * | room | elements, from start to end | room |
 * </pre>
 *
 * <p>The weight is {@link PageLimit}'s. A missing neighbour is 0.
 */
final class Page {
  private static final int PREVIOUS = 0;
  private static final int NEXT = PREVIOUS + Long.BYTES;
  private static final int COUNT = NEXT + Long.BYTES;
  private static final int WEIGHT = COUNT + Integer.BYTES;
  private static final int START = WEIGHT + Integer.BYTES;
  private static final int END = START + Integer.BYTES;
  private static final int BYTES = END + Integer.BYTES;
  private static final int HEADER_BYTES = BYTES + Integer.BYTES;

  private Page() {}

  /** An unlinked page that counts nothing yet, whose {@code length} bytes are to be written. */
  static long create(Allocator allocator, int headRoom, int length, int tailRoom) {
    int bytes = (int) SizeClasses.roundUp((long) HEADER_BYTES + headRoom + length + tailRoom);
    long page = allocator.allocate(bytes);
    Memory.fill(page, START, 0);
    Memory.putInt(page + START, HEADER_BYTES + headRoom);
    Memory.putInt(page + END, HEADER_BYTES + headRoom + length);
    Memory.putInt(page + BYTES, bytes);
    return page;
  }

  static long duplicate(Allocator allocator, long page) {
    return allocator.duplicate(page, bytes(page));
  }

  static void free(Allocator allocator, long page) {
    allocator.free(page, bytes(page));
  }

  static long neighbour(long page, End towards) {
    return Memory.getLong(page + (towards == End.HEAD ? PREVIOUS : NEXT));
  }

  static void setNeighbour(long page, End towards, long neighbour) {
    Memory.putLong(page + (towards == End.HEAD ? PREVIOUS : NEXT), neighbour);
  }

  static int count(long page) {
    return Memory.getInt(page + COUNT);
  }

  static int weight(long page) {
    return Memory.getInt(page + WEIGHT);
  }

  /** Adds to both totals in one step. */
  static void tally(long page, int count, int weight) {
    Memory.putLong(page + COUNT, Memory.getLong(page + COUNT) + count + ((long) weight << 32));
  }

  static long start(long page) {
    return page + Memory.getInt(page + START);
  }

  static long end(long page) {
    return page + Memory.getInt(page + END);
  }

  static int length(long page) {
    return (int) (end(page) - start(page));
  }

  static long element(long page, int index) {
    return Element.at(start(page), end(page), count(page), index);
  }

  static int room(long page, End side) {
    return side == End.HEAD
        ? Memory.getInt(page + START) - HEADER_BYTES
        : bytes(page) - Memory.getInt(page + END);
  }

  /** Takes {@code bytes} of the room on one side, and returns where they lie. */
  static long extend(long page, End side, int bytes) {
    long field = page + (side == End.HEAD ? START : END);
    int old = Memory.getInt(field);
    int moved = side == End.HEAD ? old - bytes : old + bytes;
    Memory.putInt(field, moved);
    return page + Math.min(old, moved);
  }

  /** Gives {@code bytes} on one side back to the room. */
  static void retract(long page, End side, int bytes) {
    extend(page, side, -bytes);
  }

  static int bytes(long page) {
    return Memory.getInt(page + BYTES);
  }
}
