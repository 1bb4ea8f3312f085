package dev.redoubt.protocol.config;

/** The values of {@code supervised}. */
public enum Supervision {
  NO,
  SYSTEMD,
  AUTO
}
