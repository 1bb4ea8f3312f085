package dev.redoubt.server.replication;

/** What a replica's words say about the snapshot that it can use. */
enum SnapshotWish {
  /** A backup is for whoever the operator has in mind. */
  AS_CONFIGURED,
  /** A node opens either dialect. */
  FOR_NODE,
  FOR_REDIS,
  FOR_VALKEY,
  ONLY_FUNCTIONS
}
