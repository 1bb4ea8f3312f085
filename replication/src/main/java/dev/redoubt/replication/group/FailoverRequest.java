package dev.redoubt.replication.group;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.Demand;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.Member;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A primary's wish to hand over, which it repeats to its sentinels for a while. */
public final class FailoverRequest {
  /** One that has come to nothing by now is dropped. */
  private static final long LIFE_MILLIS = 10_000;

  /** The answer to an operator who asks a node for a failover. */
  public enum Verdict {
    BEGUN,
    ALREADY_UNDER_WAY,
    NOT_PRIMARY,
    NO_MAJORITY,
    /** There is none, or the target is not one. */
    NO_IN_SYNC_REPLICA
  }

  private final Demand demand;
  private final long epoch;
  private final long madeAt;

  private FailoverRequest(Demand demand, long epoch, long madeAt) {
    this.demand = demand;
    this.epoch = epoch;
    this.madeAt = madeAt;
  }

  /** Returns null if no replica, or not the target, could take over. */
  static @Nullable FailoverRequest of(GroupRecord record, @Nullable Endpoint target, long now) {
    Member chosen = target == null ? null : Records.memberAt(record, target);
    for (Member member : record.getMembersList()) {
      if ((target == null || Objects.equals(member, chosen))
          && !member.getId().equals(record.getPrimaryId())
          && (Records.isInSync(member) || record.getAsynchronous())) {
        Demand demand =
            Demand.newBuilder().setTargetId(target == null ? "" : member.getId()).build();
        return new FailoverRequest(demand, record.getEpoch(), now);
      }
    }
    return null;
  }

  Demand demand() {
    return demand;
  }

  boolean isOver(GroupRecord record, long now) {
    return record.getEpoch() != epoch || now - madeAt > LIFE_MILLIS;
  }
}
