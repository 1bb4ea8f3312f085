package dev.redoubt.server.storage;

import dev.redoubt.server.storage.tree.ScoreTree;

/** Where collections change from their packed form. Each field follows the setting of its name. */
public final class EncodingLimits {
  public long hashMaxListpackEntries = 512;
  public long hashMaxListpackValue = 64;
  public long setMaxIntsetEntries = 512;
  public long setMaxListpackEntries = 128;
  public long setMaxListpackValue = 64;
  public long zsetMaxListpackEntries = 128;
  public long zsetMaxListpackValue = 64;
  public long hllSparseMaxBytes = 3000;

  /** Elements if positive; -1 to -5 stand for 4, 8, 16, 32 and 64 KB. */
  public long listMaxListpackSize = -2;

  // 0 is no limit.
  public long streamNodeMaxBytes = 4096;
  public long streamNodeMaxEntries = 100;

  /** From this length a string has a block of its own, and is worth lending. It has no setting. */
  public int longStringBytes = 16 * 1024;

  /** A snapshot saves a larger value in pieces. It has no setting. */
  public int wholeSaveBytes = 1024 * 1024;

  /** The size of the nodes of new sorted sets. It has no setting. */
  int treeNodeBytes = ScoreTree.USUAL_NODE_BYTES;
}
