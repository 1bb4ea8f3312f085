package dev.redoubt.server.storage;

/** What becomes of a key whose deadline has passed. */
public enum Expiry {
  /** A primary deletes it. */
  DELETE,
  /** Where nothing may be written, it reads as missing. The entry must not be written to. */
  HIDE,
  /** While a primary's writes are replayed it lives on, since the primary's clock decides. */
  IGNORE
}
