package dev.redoubt.sentinel.raft;

import dev.redoubt.protocol.control.AwakeClock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How many times longer than usual Raft's timers run.
 *
 * <p>They are short, so that a failover is. Where a round trip and a sync take longer than they do,
 * no election would ever end. So they double while a majority is in touch and yet keeps no leader,
 * and a leader that has lasted halves them again. Every packet carries its sender's pace.
 */
final class Pace {
  private static final int SLOWEST = 16;

  // Each of these is multiplied by the slowdown.
  private static final long LASTING_MILLIS = 500;
  private static final long TROUBLE_MILLIS = 1_000;

  private static final long RECOVERY_MILLIS = 10_000;

  private final AwakeClock awake;
  private final Map<String, Long> heardAt = new HashMap<>();
  private int slowdown = 1;
  private @Nullable String leaderId;
  private long leaderSince;
  private long untroubledAt;
  private long changedAt;

  Pace(AwakeClock awake) {
    this.awake = awake;
    untroubledAt = awake.millis();
  }

  int slowdown() {
    return slowdown;
  }

  void hear(String senderId, int itsSlowdown) {
    heardAt.put(senderId, awake.millis());
    if (senderId.equals(leaderId) || (leaderId == null && itsSlowdown > slowdown)) {
      changeTo(itsSlowdown);
    }
  }

  void update(String selfId, @Nullable String currentLeaderId, List<String> voters) {
    if (!Objects.equals(leaderId, currentLeaderId)) {
      leaderId = currentLeaderId;
      leaderSince = awake.millis();
    }
    if (leaderId != null && awake.since(leaderSince) > LASTING_MILLIS * slowdown) {
      untroubledAt = awake.millis();
      if (leaderId.equals(selfId)
          && awake.since(Math.max(leaderSince, changedAt)) > RECOVERY_MILLIS) {
        changeTo(slowdown / 2);
      }
    } else if (!hearsMajority(selfId, voters)) {
      untroubledAt = awake.millis();
    } else if (leaderId == null && awake.since(untroubledAt) > TROUBLE_MILLIS * slowdown) {
      changeTo(2 * slowdown);
    }
  }

  private boolean hearsMajority(String selfId, List<String> voters) {
    heardAt.values().removeIf(at -> awake.since(at) > TROUBLE_MILLIS * slowdown);
    return voters.stream().filter(id -> id.equals(selfId) || heardAt.containsKey(id)).count()
        > voters.size() / 2;
  }

  private void changeTo(int wanted) {
    int next = Math.clamp(wanted, 1, SLOWEST);
    if (next != slowdown) {
      slowdown = next;
      changedAt = awake.millis();
      untroubledAt = changedAt;
    }
  }
}
