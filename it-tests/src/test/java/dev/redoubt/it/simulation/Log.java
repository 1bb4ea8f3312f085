package dev.redoubt.it.simulation;

/** An immutable list of writes, each of them unique. Logs share their common beginnings. */
final class Log {
  static final Log EMPTY = new Log(null, 0);

  private final Log before;
  private final int length;

  private Log(Log before, int length) {
    this.before = before;
    this.length = length;
  }

  int length() {
    return length;
  }

  Log withNewWrite() {
    return new Log(this, length + 1);
  }

  Log cutTo(int longest) {
    Log log = this;
    while (log.length > Math.max(longest, 0)) {
      log = log.before;
    }
    return log;
  }

  boolean startsWith(Log prefix) {
    return cutTo(prefix.length) == prefix;
  }

  Log sharedWith(Log other) {
    Log shared = cutTo(other.length);
    for (Log theirs = other.cutTo(length); theirs != shared; theirs = theirs.before) {
      shared = shared.before;
    }
    return shared;
  }
}
