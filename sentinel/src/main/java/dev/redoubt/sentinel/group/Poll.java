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
 */
record Poll(int downVotes, boolean agreedDown, Demand demand, @Nullable InSyncChange change) {
  static Poll take(GroupRecord record, Peers peers, List<String> voters, int quorum) {
    int downVotes = 0;
    Demand demand = Demand.NO_DEMAND;
    InSyncChange change = null;
    for (String id : peers.ids()) {
      Opinion opinion = peers.opinionOf(id);
      if (opinion == null || opinion.getEpoch() != record.getEpoch()) {
        continue;
      }
      downVotes += opinion.getPrimaryDown() && voters.contains(id) ? 1 : 0;
      if (opinion.getDemand() != Demand.UNRECOGNIZED && opinion.getDemand().compareTo(demand) > 0) {
        demand = opinion.getDemand();
      }
      if (opinion.getChange().getBaseVersion() == record.getVersion()) {
        change = opinion.getChange();
      }
    }
    return new Poll(downVotes, downVotes >= quorum, demand, change);
  }
}
