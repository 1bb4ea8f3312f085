package dev.redoubt.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.control.Records;
import dev.redoubt.replication.group.Awaited;
import dev.redoubt.replication.group.Awaited.Reason;
import dev.redoubt.replication.group.Duty;
import dev.redoubt.replication.group.FailoverRequest;
import dev.redoubt.sentinel.group.GroupMonitor.Verdict;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What operators do on purpose, and the everyday failures. */
final class OperationsTest extends Scenario {
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 5})
  void aCrashedPrimaryIsReplacedAndReturnsAsAReplica(int sentinels) {
    deploy(3, sentinels);
    first.crash();
    assertThat(group.commitsWithin(250)).isTrue();
    assertHealsWithoutLoss();
    String next = group.primary().address.host();
    for (SimulatedSentinel each : group.sentinels) {
      assertThat(each.events)
          .containsSubsequence(
              "+switch-master g node0 1 " + next + " 1",
              "+in-sync slave node0:1 node0 1 @ g " + next + " 1");
    }
  }

  @Test
  void aSilentReplicaStallsWritesOnlyUntilItIsRemoved() {
    for (long seed = 0; seed < 30; seed++) {
      deploy(seed, 3, 3);
      world.runFor(world.random.nextInt(500));
      replicas.getFirst().pause();
      assertThat(group.commitsWithin(150)).isFalse();
      assertThat(group.commitsWithin(170)).as("seed %d", seed).isTrue();
    }
  }

  @Test
  void aPrimarySaysWhyItCannotCommit() {
    group.sentinels.forEach(Machine::crash);
    replicas.getFirst().pause();
    world.runFor(3_000);
    assertThat(first.membership.awaited())
        .isEqualTo(new Awaited(Reason.SENTINELS, List.of(replicas.getFirst().address)));
  }

  @Test
  void aPlannedFailoverGoesToItsTargetAndDoesNotWaitForLeases() {
    SimulatedNode target = replicas.getLast();
    target.priority = 200;
    assertThat(sentinel.monitor.demandFailover(false, first.name))
        .isEqualTo(Verdict.NO_IN_SYNC_REPLICA);
    assertThat(sentinel.monitor.demandFailover(false, target.address)).isEqualTo(Verdict.BEGUN);
    assertThat(sentinel.monitor.demandFailover(false, null)).isEqualTo(Verdict.ALREADY_UNDER_WAY);
    assertThat(world.runUntil(() -> !first.holdsLease(), 100)).isTrue();
    assertThat(group.commitsWithin(100)).isTrue();
    assertThat(group.primary()).isSameAs(target);
  }

  @Test
  void aPlannedFailoverGetsPastASilentReplica() {
    replicas.getFirst().pause();
    sentinel.monitor.demandFailover(false, replicas.getLast().address);
    assertThat(world.runUntil(replicas.getLast()::holdsLease, 450)).isTrue();
  }

  @Test
  void aPrimaryCanAskForItsOwnFailover() {
    SimulatedNode target = replicas.getLast();
    assertThat(target.membership.requestFailover(null))
        .isEqualTo(FailoverRequest.Verdict.NOT_PRIMARY);
    assertThat(first.membership.requestFailover(target.address))
        .isEqualTo(FailoverRequest.Verdict.BEGUN);
    assertThat(world.runUntil(target::holdsLease, 100)).isTrue();
    world.runFor(2_000);
    assertThat(epoch()).isEqualTo(2);
  }

  @Test
  void aReplicaLeavesAndRejoinsTheSetAsItsPriorityChanges() {
    replicas.getFirst().priority = 0;
    assertHealsWithoutLoss();
    assertThat(inSyncNodes()).isEqualTo(2);
    replicas.getFirst().priority = 1;
    assertHealsWithoutLoss();
    first.beBusyFor(100);
    world.runFor(50);
    first.crash();
    assertThat(world.runUntil(replicas.getFirst()::holdsLease, 500)).isTrue();
  }

  @Test
  void theSetDoesNotShrinkBelowTheMinimum() {
    configure(node -> node.minReplicas = 1);
    replicas.forEach(Machine::pause);
    world.runFor(1_000);
    assertThat(first.membership.awaited().reason()).isEqualTo(Reason.MIN_REPLICAS);
    assertThat(inSyncNodes()).isEqualTo(2);
    first.wipe();
    assertHealsWithoutLoss();
  }

  @Test
  void theMinimumDoesNotKeepOutAReplicaThatRestartsOrIsWiped() {
    configure(node -> node.minReplicas = 2);
    replicas.getFirst().crash();
    replicas.getLast().wipe();
    assertHealsWithoutLoss();
    assertThat(group.commitsWithin(100)).isTrue();
  }

  @Test
  void anAsynchronousPrimaryWaitsForNobodyAndTheMostAdvancedReplicaSucceedsIt() {
    group.promise.suspend();
    configure(node -> node.asynchronous = true);
    group.healAndSettle();
    network.cut(first, replicas.getFirst());
    assertThat(group.commitsWithin(100)).isTrue();
    world.runFor(200);
    first.crash();
    assertThat(world.runUntil(replicas.getLast()::holdsLease, 300)).isTrue();
    group.healAndSettle();
    assertThat(sentinel.monitor.demandFailover(false, first.name)).isEqualTo(Verdict.BEGUN);
    assertThat(world.runUntil(() -> group.primary() == first, 500)).isTrue();
    assertHealsWithoutLoss();
    configure(node -> node.asynchronous = false);
    group.healAndSettle();
    assertThat(inSyncNodes()).isEqualTo(3);
  }

  @Test
  void sentinelsGrowFromOneToFiveAndShrinkBack() {
    deploy(2, 1);
    while (group.sentinels.size() < 5) {
      group.addSentinel();
      group.addSentinel();
      assertFailsOver();
    }
    while (group.sentinels.size() > 1) {
      List<SimulatedSentinel> leavers =
          List.of(group.sentinels.removeFirst(), group.sentinels.removeFirst());
      leavers.forEach(leaver -> leaver.monitor.leave());
      assertThat(world.runUntil(() -> leavers.stream().noneMatch(Machine::isRunning), 2_000))
          .isTrue();
      assertFailsOver();
    }
    assertThat(group.promise.newest().getGeneration()).isZero();
  }

  @Test
  void aResetForgetsWhoeverIsAway() {
    for (Machine gone : List.of(replicas.getFirst(), group.sentinels.getLast())) {
      gone.crash();
      group.giveUp(gone);
    }
    world.runFor(20_000);
    assertThat(sentinel.view().replicas()).hasSize(2);
    assertThat(sentinel.view().sentinels()).hasSize(2);
    sentinel.monitor.reset();
    world.runFor(500);
    assertThat(sentinel.view().replicas()).hasSize(1);
    assertThat(sentinel.view().sentinels()).hasSize(1);
  }

  @Test
  void aDetachedReplicaStaysOutUntilItIsToldToReplicate() {
    SimulatedNode leaver = replicas.getFirst();
    leaver.replicaOf = null;
    assertThat(leaver.detach()).isTrue();
    world.runFor(1_000);
    leaver.stop();
    leaver.start();
    world.runFor(5_000);
    assertThat(leaver.membership.duty()).isInstanceOf(Duty.Unmanaged.class);
    assertThat(sentinel.view().replicas()).hasSize(1);
    assertHealsWithoutLoss();
  }

  @Test
  void aPrimaryDetachesOnlyOnceItsSentinelsAreGone() {
    assertThat(first.detach()).isFalse();
    group.sentinels.forEach(Machine::crash);
    world.runFor(2_500);
    assertThat(first.detach()).isTrue();
    assertThat(first.membership.duty()).isInstanceOf(Duty.Unmanaged.class);
  }

  private void assertFailsOver() {
    assertHealsWithoutLoss();
    group.primary().crash();
    assertThat(group.commitsWithin(300)).isTrue();
    assertHealsWithoutLoss();
  }

  private void configure(Consumer<SimulatedNode> change) {
    group.nodes.forEach(change.andThen(SimulatedNode::configure));
  }

  private long inSyncNodes() {
    return group.promise.newest().getMembersList().stream().filter(Records::isInSync).count();
  }
}
