package dev.redoubt.protocol.acl;

/** Which of a command's arguments are channels that the user must have the right to. */
public enum ChannelUse {
  NONE,
  FIRST,
  ALL,
  /** All of them, as patterns. */
  PATTERNS
}
