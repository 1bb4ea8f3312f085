package dev.redoubt.sentinel.config;

/** An option of one group, or with an empty group, of the whole sentinel. */
record Key(String group, Option option) {
  static final String NO_GROUP = "";

  /** Returns the key that says whether this one's group exists. */
  Key monitor() {
    return new Key(group, Option.MONITOR);
  }
}
