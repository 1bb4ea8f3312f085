package dev.redoubt.server.config;

/** Who may do something risky. */
public enum Permission {
  NO,
  YES,
  /** Only clients that connect from a loopback address. */
  LOCAL
}
