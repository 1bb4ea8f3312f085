package dev.redoubt.server.replication;

/** What a replica's words say about the snapshot that it can use. */
enum SnapshotWish {
  /** A node opens either dialect, and a backup is for whoever the operator has in mind. */
  AS_CONFIGURED,
  FOR_REDIS,
  FOR_VALKEY,
  ONLY_FUNCTIONS
}
