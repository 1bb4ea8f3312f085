package dev.redoubt.server.storage;

import dev.redoubt.server.storage.memory.Relocation;

/**
 * The memory that a large value owns beyond its entry. The entry's value is then only a header,
 * which moves with the entry, so nothing may point to it.
 */
interface Structure {
  /**
   * Frees up to about a thousand blocks and says whether none is left. After the first call the
   * value is good for nothing but further calls.
   */
  boolean releaseSome(Heap heap, long header);

  /** Turns a byte-for-byte copy of a header into a value of its own. */
  void duplicate(Heap heap, long header);

  /** Takes the walk to its blocks, and says whether it has got to the end. */
  boolean relocate(Heap heap, long header, Relocation relocation);

  /**
   * What its blocks take, each rounded up by {@code SizeClasses}. It may judge all blocks of a kind
   * by {@code samples} of them.
   */
  long footprintBytes(long header, long samples);

  /** Whether the header begins with a hash table of the members, so their lines can be loaded. */
  boolean beginsWithTable();
}
