package dev.redoubt.protocol.config;

/** The values of {@code loglevel}, from most to least talkative. */
public enum LogLevel {
  DEBUG,
  VERBOSE,
  NOTICE,
  WARNING,
  NOTHING
}
