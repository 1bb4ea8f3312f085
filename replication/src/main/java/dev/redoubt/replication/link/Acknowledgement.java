package dev.redoubt.replication.link;

import dev.redoubt.bytes.Integers;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.replication.group.Probe;
import java.util.ArrayList;
import java.util.List;

/**
 * What a replica tells its primary: {@code REPLCONF ACK received [FACK synced] [LEASE expiry]}.
 *
 * @param synced how much of the log would survive a loss of power
 * @param leaseExpiry from the last probe that a member of a group has granted
 */
record Acknowledgement(long received, long synced, long leaseExpiry) {
  static final Acknowledgement NONE = new Acknowledgement(-1, -1, Probe.NO_LEASE);

  /** Returns the furthest of this and what a message says, which may be no acknowledgement. */
  Acknowledgement with(Args message) {
    if (message.count() < 3 || !message.get(0).is("REPLCONF") || !message.get(1).is("ACK")) {
      return this;
    }
    return new Acknowledgement(
        furthest(received, message, "ACK"),
        furthest(synced, message, "FACK"),
        furthest(leaseExpiry, message, "LEASE"));
  }

  String spell() {
    var words = new ArrayList<>(List.of("REPLCONF", "ACK", Long.toString(received)));
    if (synced >= 0) {
      words.add("FACK");
      words.add(Long.toString(synced));
    }
    if (leaseExpiry != Probe.NO_LEASE) {
      words.add("LEASE");
      words.add(Long.toString(leaseExpiry));
    }
    return Wire.command(words);
  }

  private static long furthest(long known, Args message, String name) {
    for (int i = 1; i + 1 < message.count(); i += 2) {
      if (message.get(i).is(name)) {
        return Math.max(known, Integers.parse(message.get(i + 1)));
      }
    }
    return known;
  }
}
