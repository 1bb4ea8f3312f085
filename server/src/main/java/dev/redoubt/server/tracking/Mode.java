package dev.redoubt.server.tracking;

/** Which keys a client is told about. */
enum Mode {
  /** Those that it has read. */
  DEFAULT,
  /** Those that it read right after {@code CLIENT CACHING YES}. */
  OPTIN,
  /** Those that it has read, unless right after {@code CLIENT CACHING NO}. */
  OPTOUT,
  /** All that begin with one of its prefixes. */
  BCAST
}
