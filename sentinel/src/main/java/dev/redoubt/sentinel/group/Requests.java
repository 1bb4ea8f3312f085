package dev.redoubt.sentinel.group;

import dev.redoubt.protocol.control.AwakeClock;
import dev.redoubt.protocol.control.wire.Demand;
import dev.redoubt.protocol.control.wire.Opinion;
import org.jspecify.annotations.Nullable;

/** What operators have asked of this sentinel. It repeats that to the leader for a while. */
final class Requests {
  /** A demand that has come to nothing by now is dropped. */
  private static final long DEMAND_LIFE_MILLIS = 10_000;

  /** Long enough for what has just stopped to count as away. */
  private static final long RESET_LIFE_MILLIS = 4_000;

  private static final long LONGEST_FAREWELL_MILLIS = 5_000;

  private final AwakeClock awake;
  private @Nullable Demand demand;
  private long demandUntil;
  private long resetUntil;
  private boolean leaving;
  private long leavingSince;

  Requests(AwakeClock awake) {
    this.awake = awake;
  }

  void demand(Demand next) {
    demand = next;
    demandUntil = awake.millis() + DEMAND_LIFE_MILLIS;
  }

  @Nullable Demand demand() {
    return awake.millis() < demandUntil ? demand : null;
  }

  void dropDemand() {
    demand = null;
  }

  boolean acceptsLoss() {
    Demand current = demand();
    return current != null && current.getLossAccepted();
  }

  void reset() {
    resetUntil = awake.millis() + RESET_LIFE_MILLIS;
  }

  boolean isResetting() {
    return awake.millis() < resetUntil;
  }

  void leave() {
    if (!leaving) {
      leaving = true;
      leavingSince = awake.millis();
    }
  }

  boolean isLeaving() {
    return leaving;
  }

  boolean hasGivenUpFarewell() {
    return leaving && awake.since(leavingSince) > LONGEST_FAREWELL_MILLIS;
  }

  void describe(Opinion.Builder opinion) {
    opinion.setReset(isResetting()).setLeaving(leaving);
    Demand current = demand();
    if (current != null) {
      opinion.setDemand(current);
    }
  }
}
