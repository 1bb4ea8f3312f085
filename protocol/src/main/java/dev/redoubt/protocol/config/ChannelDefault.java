package dev.redoubt.protocol.config;

/** The channels that a new user has. */
public enum ChannelDefault {
  ALLCHANNELS,
  RESETCHANNELS
}
