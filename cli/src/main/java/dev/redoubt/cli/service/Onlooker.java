package dev.redoubt.cli.service;

/** Tells something outside the process how its service is doing. Any thread may call it. */
interface Onlooker {
  /** The ports are open, and the data may still be loading. */
  default void started() {}

  default void ready() {}

  /** It may come without the calls before it, if the start has failed. */
  default void stopping() {}

  default void stopped() {}
}
