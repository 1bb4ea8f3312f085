package dev.redoubt.it.simulation;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The simulation proves something only if it can fail, so each of these bugs must break it. */
final class PlantedBugsTest {
  private static final int MOST_SEEDS = 2_000;

  enum Bug {
    SHRINKS_THE_SET_BEFORE_THE_SENTINELS_AGREE(
        "replication.group.InSyncSet",
        "follower.standing == Standing.JOINING && (!growing || isFailing(follower))",
        "follower.isAwaited() && isFailing(follower)"),
    SKIPS_THE_WAIT_FOR_THE_OLD_LEASE(
        "replication.group.Membership",
        "next.getLeasesReleased() ? Probe.NO_LEASE : grantedUntil",
        "Probe.NO_LEASE"),
    ANSWERS_WITHOUT_A_LEASE(
        "replication.group.InSyncSet", "Math.min(expiry, follower.leaseExpiry)", "expiry"),
    REPLIES_BEFORE_REPLICAS_HAVE_THE_WRITE(
        "replication.group.CommitPoint", "revealedOffset <= offset && ", ""),
    STOPS_WAITING_FOR_A_REPLICA_THAT_IT_HAS_PROPOSED(
        "replication.group.Follower",
        "return standing != Standing.OUT;",
        "return standing == Standing.IN_SYNC || standing == Standing.JOINING;",
        "aPrimaryWaitsForAJoinerThoughItNeverHearsThatItJoined"),
    HANDS_OVER_WITHOUT_GIVING_UP_ITS_LEASE(
        "replication.group.Membership",
        "(primacy == null || primacy.tryToYield())",
        "true",
        "aPrimaryThatNeverHearsOfItsHandoverHasGivenUpItsLease"),
    PROMOTES_WITHOUT_FENCING(
        "sentinel.group.Succession",
        "return new Step.Fence(members(heirs));",
        "return new Step.Commit(nextEpoch(record, heirs.getFirst().member().getId(),"
            + " members(heirs)).setLeasesReleased(true).build());"),
    PROMOTES_A_REPLICA_THAT_IS_NOT_IN_SYNC(
        "sentinel.group.Recovery", "return allEmpty && longest != null", "return longest != null"),
    ADMITS_A_LATE_JOINER_THAT_HAS_RESTARTED(
        "sentinel.group.Roster",
        "stale ? Records.OUT_OF_SYNC : incarnation",
        "stale && incarnation != 0 ? status.getIncarnation() : incarnation",
        "aLateRequestToAddAReplicaThatHasRestartedIsRefused"),
    TRUSTS_A_LOG_AFTER_A_LOSS_OF_POWER(
        "replication.group.Affiliation", "loaded != LoadedLog.DOUBTFUL", "true"),
    TRUSTS_THE_LOG_OF_A_KILLED_REPLICA(
        "replication.group.Affiliation", "clean || last.getLedEpoch() != 0", "true"),
    TAKES_OVER_WITHOUT_THE_IN_SYNC_REPLICAS(
        "sentinel.group.Takeover",
        "(Records.isInSync(member) || !setIsKnown)",
        "member.getId().equals(record.getPrimaryId())");

    private final String type;
    private final String right;
    private final String wrong;

    /** The script that catches a bug which chance would take too long to find, or null. */
    private final String race;

    Bug(String type, String right, String wrong) {
      this(type, right, wrong, null);
    }

    Bug(String type, String right, String wrong, String race) {
      this.race = race;
      this.type = type;
      this.right = right;
      this.wrong = wrong;
    }
  }

  @ParameterizedTest
  @EnumSource
  void isCaught(Bug bug, @TempDir Path scratch) throws Exception {
    var mutant = new Mutant(bug.type, bug.right, bug.wrong, scratch);
    assertThatThrownBy(
            () -> {
              if (bug.race == null) {
                LongStream.range(0, MOST_SEEDS).forEach(mutant.simulation());
              } else {
                mutant.race(bug.race);
              }
            })
        .cause()
        .hasMessageMatching(
            "two primaries .*|.* an acknowledged write|.* lacks acknowledged writes");
  }
}
