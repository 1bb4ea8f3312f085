package dev.redoubt.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.sentinel.group.GroupMonitor.Verdict;
import dev.redoubt.sentinel.group.GroupView.Phase;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Faults with one right outcome. Times are simulated, so they are the protocol's and not the CPU's.
 */
@ExtendWith(QuietLog.class)
final class OperatorFaultsTest {
  private Deployment group;
  private SimulatedNode first;
  private List<SimulatedNode> replicas;
  private SimulatedSentinel sentinel;

  @BeforeEach
  void deploy() {
    group = new Deployment(1, 3, 3);
    first = group.nodes.getFirst();
    replicas = group.nodes.subList(1, 3);
    sentinel = group.sentinels.getFirst();
  }

  @Test
  void aCrashedPrimaryIsReplacedAndReturnsAsAReplica() {
    first.crash();
    assertThat(group.commitsWithin(250)).isTrue();
    group.healAndSettle();
    String next = group.primary().address.host();
    for (SimulatedSentinel each : group.sentinels) {
      assertThat(each.events)
          .containsSubsequence(
              "+sdown master g node0 1",
              "+switch-master g node0 1 " + next + " 1",
              "+in-sync slave node0:1 node0 1 @ g " + next + " 1");
    }
  }

  @Test
  void aPrimaryThatIsCutOffWithASentinelIsReplaced() {
    group.isolate(List.of(first, sentinel));
    group.world.runFor(800);
    assertThat(group.primary()).isNotSameAs(first);
    assertThat(group.primary().holdsLease()).isTrue();
    group.healAndSettle();
  }

  @Test
  void aPlannedFailoverDoesNotWaitForLeases() {
    assertThat(sentinel.monitor.demandFailover(false)).isEqualTo(Verdict.BEGUN);
    assertThat(sentinel.monitor.demandFailover(false)).isEqualTo(Verdict.ALREADY_UNDER_WAY);
    assertThat(group.world.runUntil(() -> !first.holdsLease(), 100)).isTrue();
    assertThat(group.commitsWithin(100)).isTrue();
    assertThat(group.primary()).isNotSameAs(first);
  }

  @Test
  void writesGoOnWithEverySentinelDown() {
    group.sentinels.forEach(Machine::crash);
    group.world.runFor(10_000);
    assertThat(group.commitsWithin(100)).isTrue();
    first.crash();
    group.world.runFor(60_000);
    group.sentinels.forEach(Machine::start);
    assertThat(group.commitsWithin(2_000)).isTrue();
  }

  @Test
  void aSilentReplicaStallsWritesOnlyUntilItIsRemoved() {
    replicas.getFirst().pause();
    assertThat(group.commitsWithin(200)).isFalse();
    assertThat(group.commitsWithin(200)).isTrue();
    assertThat(group.primary()).isSameAs(first);
  }

  @Test
  void aProcessDoesNotBlameOthersForItsOwnPause() {
    group.sentinels.forEach(Machine::pause);
    group.world.runFor(60_000);
    group.sentinels.forEach(Machine::resume);
    group.world.runFor(1_000);
    first.pause();
    group.world.runFor(350);
    group.healAndSettle();
    assertThat(sentinel.events).noneMatch(e -> e.startsWith("-in-sync") || e.startsWith("+sdown"));
  }

  @Test
  void aReplicaThatMissedWritesIsPromotedOnlyOnOrder() {
    replicas.forEach(Machine::crash);
    group.world.runFor(1_000);
    first.crash();
    replicas.forEach(Machine::start);
    group.world.runFor(10_000);
    assertThat(group.primary()).isSameAs(first);
    assertThat(sentinel.monitor.demandFailover(false)).isEqualTo(Verdict.NO_IN_SYNC_REPLICA);
    assertThat(sentinel.monitor.demandFailover(true)).isEqualTo(Verdict.BEGUN);
    assertThat(group.world.runUntil(() -> group.primary() != first, 1_000)).isTrue();
  }

  @Test
  void aWipedPrimaryDoesNotWipeReplicasThatWereOutOfSync() {
    replicas.forEach(Machine::pause);
    group.world.runFor(1_000);
    first.crash();
    first.wipe();
    first.start();
    group.world.runFor(2_000);
    replicas.forEach(Machine::resume);
    assertThat(group.commitsWithin(10_000)).isFalse();
    assertThat(replicas).allMatch(replica -> !replica.log.isEmpty());
  }

  @Test
  void aGroupWhoseNodesAllLostEverythingStartsAnew() {
    group.machines().forEach(Machine::crash);
    group.nodes.forEach(Machine::wipe);
    group.history.forget();
    group.healAndSettle();
    assertThat(sentinel.monitor.view().epoch()).isEqualTo(2);
  }

  @Test
  void sentinelsCanBeReplacedOneByOneManyTimes() {
    for (int i = 0; i < 30; i++) {
      SimulatedSentinel replaced = group.sentinels.get(i % 3);
      replaced.crash();
      replaced.wipe();
      group.healAndSettle();
    }
    sentinel.crash();
    first.crash();
    assertThat(group.commitsWithin(1_000)).isTrue();
  }

  @Test
  void aSentinelOutOfTouchWithEveryoneNamesNoPrimary() {
    group.isolate(List.of(sentinel));
    group.world.runFor(1_000);
    assertThat(sentinel.monitor.view().phase()).isEqualTo(Phase.OUT_OF_TOUCH);
    assertThat(group.primary()).isSameAs(first);
  }
}
