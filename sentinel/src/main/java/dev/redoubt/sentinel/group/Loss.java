package dev.redoubt.sentinel.group;

import dev.redoubt.protocol.Endpoint;

/**
 * What an operator accepts by forcing a failover.
 *
 * @param successor the node that would be promoted
 * @param offset where its log ends
 * @param knownBytes how much further this sentinel has seen any log reach. More may be lost.
 */
public record Loss(Endpoint successor, long offset, long knownBytes) {
  /** Returns a sentence for people, without a full stop. */
  public String description() {
    String seen = knownBytes == 0 ? "" : ", of which " + knownBytes + " bytes were seen,";
    return successor
        + " would lead, and all writes after its offset "
        + offset
        + seen
        + " would be lost";
  }
}
