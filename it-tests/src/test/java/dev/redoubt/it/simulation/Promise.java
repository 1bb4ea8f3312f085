package dev.redoubt.it.simulation;

import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.Member;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The judge. At most one primary may answer, each reply must agree with all before it, and a later
 * primary must hold all that clients were shown.
 *
 * <p>Writes may be lost only once no member of the in-sync set keeps its memory or a complete log,
 * or an operator has accepted the loss. It knows that from the nodes' real disks, and not from what
 * they report.
 */
final class Promise {
  private final World world;
  private final List<SimulatedNode> nodes;
  private GroupRecord newest = Records.NONE;
  private GroupRecord lastInSync = Records.NONE;
  private Log shown = Log.EMPTY;
  private long shownTerm;
  private long excusedTerm;
  private long replies;
  private boolean lossExcused;
  private boolean suspended;

  Promise(World world, List<SimulatedNode> nodes) {
    this.world = world;
    this.nodes = nodes;
    world.require(this::checkOnePrimaryAtMost);
  }

  /** Orders primaries. A takeover that accepted loss may use an epoch again. */
  static long termOf(GroupRecord record) {
    return (record.getGeneration() >> Integer.SIZE << Integer.SIZE) + record.getEpoch();
  }

  /** Returns the newest record that anyone has shown to another. */
  GroupRecord newest() {
    return newest;
  }

  /** Returns the one log that clients have been shown. */
  Log shown() {
    return shown;
  }

  boolean isCoveredBy(Log log) {
    return log.startsWith(shown);
  }

  long replies() {
    return replies;
  }

  boolean listsRun(long incarnation) {
    return lastInSync.getMembersList().stream()
        .anyMatch(m -> m.getInSyncIncarnation() == incarnation);
  }

  void observe(GroupRecord record) {
    if (Records.exists(newest) ? Records.supersedes(record, newest) : Records.exists(record)) {
      newest = record;
      lastInSync = isUncertain(record) ? lastInSync : record;
      world.note("the record", new Summary(record));
      reconsider();
    }
  }

  /** A record may be committed and replaced before it is shown to anyone. */
  void observeProposal(GroupRecord record) {
    lossExcused |= Records.supersedes(record, newest) && !isUncertain(record) && !isKept(record);
  }

  /** Something may have been lost. */
  void reconsider() {
    lossExcused |= !isKept(lastInSync);
  }

  void acceptLoss() {
    lossExcused = true;
  }

  /** Nothing is promised while commits are asynchronous. */
  void suspend() {
    suspended = true;
  }

  /** The group is whole, so the promise holds in full from here on. */
  void renew(SimulatedNode primary) {
    if (suspended) {
      shown = primary.log.sharedWith(shown);
    }
    suspended = primary.asynchronous;
    lossExcused = false;
  }

  void beginsToLead(SimulatedNode node) {
    if (suspended || !node.isNamedPrimary() || node.term() <= shownTerm) {
      return;
    }
    if (lossExcused && node.term() >= termOf(newest)) {
      excuseLoss(node.log, node.term());
      lossExcused = !isKept(lastInSync);
    }
    if (!lossExcused) {
      checkHeldBy(node);
    }
  }

  /**
   * Takes a reply.
   *
   * @param seen the log that the request was executed against
   * @param known what had been shown when the request arrived
   */
  void reveal(SimulatedNode node, long term, Log seen, Log known) {
    replies++;
    if (lossExcused && term > shownTerm) {
      excuseLoss(seen, term);
    }
    if (term < excusedTerm) {
      return; // It was on its way when the loss happened.
    }
    shownTerm = Math.max(shownTerm, term);
    if (suspended) {
      shown = seen;
      return;
    }
    if (!seen.startsWith(known) && shown.startsWith(known)) {
      throw new AssertionError(node + " answered from a log that lacks acknowledged writes");
    }
    if (seen.startsWith(shown)) {
      shown = seen;
    } else if (!shown.startsWith(seen)) {
      throw new AssertionError(node + " answered from a log that replaces an acknowledged write");
    }
    for (SimulatedNode other : nodes) {
      if (!lossExcused
          && other.gate() != null
          && other.term() > shownTerm
          && other.isNamedPrimary()) {
        checkHeldBy(other);
      }
    }
  }

  private void excuseLoss(Log survivor, long term) {
    shown = survivor.sharedWith(shown);
    excusedTerm = term;
  }

  private void checkHeldBy(SimulatedNode primary) {
    if (!primary.log.startsWith(shown)) {
      throw new AssertionError(primary + " leads without an acknowledged write");
    }
  }

  private static boolean isUncertain(GroupRecord record) {
    return Records.primary(record).getInSyncIncarnation() == Records.UNKNOWN_RUN;
  }

  private boolean isKept(GroupRecord record) {
    for (Member member : record.getMembersList()) {
      for (SimulatedNode node : nodes) {
        if (Records.isInSync(member) && node.keeps(member.getInSyncIncarnation())) {
          return true;
        }
      }
    }
    return !Records.exists(record);
  }

  private void checkOnePrimaryAtMost() {
    int serving = 0;
    for (int i = 0; i < nodes.size(); i++) {
      serving += nodes.get(i).holdsLease() ? 1 : 0;
    }
    if (serving > 1 && !suspended) {
      throw new AssertionError("two primaries may answer at once");
    }
  }

  private record Summary(GroupRecord record) {
    @Override
    public String toString() {
      return "generation %d version %d epoch %d%s: %s; sentinels %s"
          .formatted(
              record.getGeneration() >> Integer.SIZE,
              record.getVersion(),
              record.getEpoch(),
              record.getAsynchronous() ? " asynchronous" : "",
              record.getMembersList().stream().map(this::of).collect(Collectors.joining(", ")),
              record.getSentinelsList().stream()
                  .map(s -> s.getAddress().getHost() + (s.getDeparting() ? " departing" : ""))
                  .toList());
    }

    private String of(Member member) {
      boolean leads = member.getId().equals(record.getPrimaryId());
      return member.getAddress().getHost()
          + (leads ? " leads" : Records.isInSync(member) ? " in sync" : " out");
    }
  }
}
