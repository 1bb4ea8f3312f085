package dev.redoubt.replication.group;

import static java.util.stream.Collectors.joining;

import dev.redoubt.protocol.Endpoint;
import java.util.List;
import java.util.Locale;

/**
 * What keeps a node from serving or committing.
 *
 * @param replicas those that the primary waits for in vain
 */
public record Awaited(Reason reason, List<Endpoint> replicas) {
  /** The kinds of wait. */
  public enum Reason {
    NOTHING("nothing"),
    LOADING("its data to load"),
    ROLE("sentinels to give it its role"),
    LEASE("the previous primary's lease to lapse"),
    HANDOVER("sentinels to finish a planned failover"),
    REMOVAL("sentinels to take a replica out of the in-sync set"),
    SENTINELS("a replica to answer, or a majority of sentinels to take it out of the in-sync set"),
    MIN_REPLICAS("as many in-sync replicas as min-replicas-to-write asks for");

    private final String description;

    Reason(String description) {
      this.description = description;
    }

    /** Returns one word for programs, such as {@code min-replicas}. */
    public String word() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  static Awaited of(Reason reason) {
    return new Awaited(reason, List.of());
  }

  /** Returns words that can follow "waiting for". */
  public String description() {
    return replicas.isEmpty()
        ? reason.description
        : replicas.stream()
            .map(Endpoint::toString)
            .collect(joining(", ", reason.description + " (not answering: ", ")"));
  }
}
