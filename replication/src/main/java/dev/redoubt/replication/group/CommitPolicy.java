package dev.redoubt.replication.group;

/** What the operator asks of this node whenever it is the primary. */
final class CommitPolicy {
  /** Nothing waits for replicas. */
  boolean asynchronous;

  /** Silent replicas stay in the in-sync set rather than let it shrink below this many. */
  int minReplicas;
}
