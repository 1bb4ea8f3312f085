package dev.redoubt.server.config;

/** Whose form of RDB is written where Redis and Valkey differ: for deadlines of hash fields. */
public enum RdbDialect {
  REDIS,
  VALKEY
}
