package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;

/**
 * A Bloom filter of the names in a packed collection that is being filled from nothing. Without it
 * each newcomer would be sought among all the others, in time that grows with their square.
 */
final class NameFilter {
  /** Fewer names are quicker to search. */
  static final int FEWEST_NAMES = 16;

  /** With 512 names, about one search in a hundred is made in vain. */
  private static final int WORDS = 256;

  private final long[] words = new long[WORDS];

  void add(Slice name) {
    words[wordOf(name)] |= bitsOf(name);
  }

  boolean rulesOut(Slice name) {
    return (~words[wordOf(name)] & bitsOf(name)) != 0;
  }

  private static int wordOf(Slice name) {
    return (int) name.hash() & (WORDS - 1);
  }

  /** A shift uses only the last six bits of its distance. */
  private static long bitsOf(Slice name) {
    return 1L << (name.hash() >>> 16) | 1L << (name.hash() >>> 32);
  }
}
