package dev.redoubt.sentinel.group;

import dev.redoubt.protocol.control.wire.Demand;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.InSyncChange;
import dev.redoubt.protocol.control.wire.Opinion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sum of the sentinels' opinions about the current epoch.
 *
 * @param agreedDown whether the primary is objectively down
 * @param demand the strongest that any operator has made
 * @param change the primary's request, if it was made from the current record
 * @param reset whether an operator wants those who are away to be forgotten
 */
record Poll(
    int downVotes,
    boolean agreedDown,
    @Nullable Demand demand,
    @Nullable InSyncChange change,
    boolean reset) {
  static Poll take(GroupRecord record, Peers peers, List<String> voters, int quorum) {
    int downVotes = 0;
    Demand demand = null;
    InSyncChange change = null;
    boolean reset = false;
    for (String id : peers.ids()) {
      Opinion opinion = peers.opinionOf(id);
      if (opinion == null || opinion.getEpoch() != record.getEpoch()) {
        continue;
      }
      if (voters.contains(id) && opinion.getPrimaryDown()) {
        downVotes++;
      }
      if (opinion.hasDemand() && (demand == null || opinion.getDemand().getLossAccepted())) {
        demand = opinion.getDemand();
      }
      if (opinion.getChange().getBaseVersion() == record.getVersion()) {
        change = opinion.getChange();
      }
      reset |= opinion.getReset();
    }
    return new Poll(downVotes, downVotes >= quorum, demand, change, reset);
  }
}
