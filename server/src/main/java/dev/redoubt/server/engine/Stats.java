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
  public long peakBytes;
  public long fullSyncs;
  public long partialSyncs;
  public long refusedPartialSyncs;

  Stats() {}

  public void reset() {
    connections = 0;
    rejectedConnections = 0;
    outputLimitDisconnections = 0;
    inputLimitDisconnections = 0;
    commands = 0;
    errorReplies = 0;
    inputBytes = 0;
    outputBytes = 0;
    keyspaceHits = 0;
    keyspaceMisses = 0;
    expiredKeys = 0;
    peakBytes = 0;
    fullSyncs = 0;
    partialSyncs = 0;
    refusedPartialSyncs = 0;
  }

  void countLookup(boolean hit) {
    keyspaceHits += hit ? 1 : 0;
    keyspaceMisses += hit ? 0 : 1;
  }
}
