package dev.redoubt.server.engine;

/** What the node has done since it started, or since the counts were reset. */
public final class Stats {
  public long connections;
  public long rejectedConnections;
  public long outputLimitDisconnections;
  public long inputLimitDisconnections;
  public long commands;
  public long errorReplies;
  public long inputBytes;
  public long outputBytes;
  public long keyspaceHits;
  public long keyspaceMisses;
  public long expiredKeys;

  Stats() {}

  void countLookup(boolean hit) {
    keyspaceHits += hit ? 1 : 0;
    keyspaceMisses += hit ? 0 : 1;
  }
}
