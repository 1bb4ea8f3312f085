package dev.redoubt.server.declaration;

/** What {@code COMMAND} says of a command, in Redis's names and order. */
public enum Flag {
  WRITE,
  READONLY,
  /** It can make the data larger. */
  DENYOOM,
  ADMIN,
  PUBSUB,
  NOSCRIPT,
  BLOCKING,
  /** It runs while data is being loaded. */
  LOADING,
  /** It runs on a replica that is out of touch. */
  STALE,
  SKIP_MONITOR,
  SKIP_SLOWLOG,
  /** Its time does not depend on the size of the data. */
  FAST,
  NO_AUTH,
  NO_MANDATORY_KEYS,
  NO_MULTI,
  ALLOW_BUSY,
  /** It may read keys that it does not name. For keys that it does, this follows by itself. */
  MOVABLEKEYS
}
