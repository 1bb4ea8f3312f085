package dev.redoubt.server.storage.table;

import dev.redoubt.bytes.Memory;
import dev.redoubt.server.storage.memory.Allocator;
import dev.redoubt.server.storage.memory.Relocation;
import dev.redoubt.server.storage.memory.SizeClasses;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Leads from the first bits of a hash to its {@link Segment}. A segment whose depth is less than
 * the directory's fills a run of handles.
 *
 * <pre>
 * | address of the handles (8) | depth (4) | segments at that depth (4) | salt (8) |
 * </pre>
 *
 * <p>Each table orders keys in its own way, by its salt. Otherwise one that is filled from a walk
 * over another would get its keys in order, crowded into one end of each segment.
 */
final class Directory {
  private static final int HANDLES = 0;
  private static final int DEPTH = HANDLES + Long.BYTES;
  private static final int DEEPEST = DEPTH + Integer.BYTES;
  private static final int SALT = DEEPEST + Integer.BYTES;
  static final int BYTES = SALT + Long.BYTES;

  private Directory() {}

  static void create(Allocator allocator, long directory, long onlySegment) {
    long handles = allocator.allocate(Long.BYTES);
    Memory.putLong(handles, onlySegment);
    Memory.putLong(directory + HANDLES, handles);
    Memory.putInt(directory + DEPTH, 0);
    Memory.putInt(directory + DEEPEST, 1);
    Memory.putLong(directory + SALT, ThreadLocalRandom.current().nextLong() | 1);
  }

  /** A key's hash in this table. The other methods take only such hashes. */
  static long salted(long directory, long keyHash) {
    return keyHash * Memory.getLong(directory + SALT);
  }

  static long segmentFor(long directory, long hash) {
    return Memory.getLong(handleFor(directory, hash));
  }

  /** Makes {@code segment} serve {@code hash} and all that share its first bits. */
  static void put(long directory, long hash, long segment) {
    long runBytes = (long) Long.BYTES << (depth(directory) - Segment.depth(segment));
    long first = handleFor(directory, firstHash(hash, Segment.depth(segment)));
    for (long at = first; at < first + runBytes; at += Long.BYTES) {
      Memory.putLong(at, segment);
    }
  }

  /** Makes way for two segments of {@code depth} in place of one. */
  static void beforeSplit(Allocator allocator, long directory, int depth) {
    if (depth > depth(directory)) {
      resize(allocator, directory, depth);
    }
    countDeepest(directory, depth, 2);
  }

  /** Notes that two segments of {@code depth} have become one. */
  static void afterMerge(Allocator allocator, long directory, int depth) {
    countDeepest(directory, depth, -2);
    if (Memory.getInt(directory + DEEPEST) == 0) {
      resize(allocator, directory, depth - 1);
    }
  }

  /** Gives a byte-for-byte copy of a directory handles of its own. */
  static void duplicate(Allocator allocator, long directory) {
    long copy = allocator.duplicate(handles(directory), handleBytes(depth(directory)));
    Memory.putLong(directory + HANDLES, copy);
  }

  static void relocate(long directory, Relocation relocation) {
    relocation.moveAt(directory + HANDLES, handleBytes(depth(directory)));
  }

  static long footprintBytes(long directory) {
    return SizeClasses.roundUp(handleBytes(depth(directory)));
  }

  static void free(Allocator allocator, long directory) {
    allocator.free(handles(directory), handleBytes(depth(directory)));
  }

  /** The least hash that shares {@code depth} bits with {@code hash}. */
  static long firstHash(long hash, int depth) {
    return hash & ~(-1L >>> depth);
  }

  /** The least hash of the next segment; 0 after the last. */
  static long hashAfter(long hash, long segment) {
    return (hash | -1L >>> Segment.depth(segment)) + 1;
  }

  private static void resize(Allocator allocator, long directory, int depth) {
    long handles = allocator.allocate(handleBytes(depth));
    int deepest = 0;
    for (long index = 0; index < 1L << depth; index++) {
      long segment = segmentFor(directory, index << (Long.SIZE - depth));
      Memory.putLong(handles + index * Long.BYTES, segment);
      deepest += Segment.depth(segment) == depth ? 1 : 0;
    }
    free(allocator, directory);
    Memory.putLong(directory + HANDLES, handles);
    Memory.putInt(directory + DEPTH, depth);
    Memory.putInt(directory + DEEPEST, deepest);
  }

  private static void countDeepest(long directory, int depth, int change) {
    if (depth == depth(directory)) {
      Memory.putInt(directory + DEEPEST, Memory.getInt(directory + DEEPEST) + change);
    }
  }

  private static long handleFor(long directory, long hash) {
    // Two shifts, because one by 64 bits would shift by none.
    return handles(directory) + (hash >>> 1 >>> (63 - depth(directory))) * Long.BYTES;
  }

  private static long handles(long directory) {
    return Memory.getLong(directory + HANDLES);
  }

  private static int depth(long directory) {
    return Memory.getInt(directory + DEPTH);
  }

  private static long handleBytes(int depth) {
    return (long) Long.BYTES << depth;
  }
}
