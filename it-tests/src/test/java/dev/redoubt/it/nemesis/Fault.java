package dev.redoubt.it.nemesis;

/** What can befall a group. Most strike one process, the victim, which may be of any kind. */
enum Fault {
  KILL,
  /** The victim dies and comes back with an empty folder. */
  WIPE,
  /** {@code SIGSTOP}. */
  FREEZE,
  /** The victim dies, and its address falls silent instead of refusing. */
  HOST_LOSS,
  /** The victim and up to two others are cut off from the rest. */
  PARTITION,
  /** What the victim sends to some others is lost. */
  MUTE,
  /** What some others send to the victim is lost. */
  DEAFEN,
  /** The victim and one other cannot reach each other. */
  BROKEN_LINK,
  PLANNED_FAILOVER,
  KILL_SENTINELS,
  /** Every process dies. */
  BLACKOUT
}
