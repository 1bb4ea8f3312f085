package dev.redoubt.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.replication.group.Duty;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Faults that matter only within a few milliseconds, and that chance therefore seldom hits. */
final class RacesTest extends Scenario {
  @Test
  void aPrimaryWaitsForAJoinerThoughItNeverHearsThatItJoined() {
    SimulatedNode joiner = letReplicaRejoin();
    awaitProposal();
    group.sentinels.forEach(each -> network.cut(each, first));
    network.cut(first, joiner);
    world.runFor(200);
    first.crash();
    world.runFor(500);
    assertThat(group.primary()).isSameAs(joiner);
    assertHealsWithoutLoss();
  }

  @Test
  void aPrimaryThatNeverHearsOfItsHandoverHasGivenUpItsLease() {
    sentinel.monitor.demandFailover(false, null);
    assertThat(world.runUntil(() -> first.membership.duty() instanceof Duty.Drain, 100)).isTrue();
    group.sentinels.forEach(each -> network.cut(each, first));
    world.runFor(100);
    assertThat(group.primary()).isNotSameAs(first).matches(SimulatedNode::holdsLease);
  }

  @Test
  void aLateRequestToAddAReplicaThatHasRestartedIsRefused() {
    SimulatedNode joiner = letReplicaRejoin();
    group.sentinels.forEach(each -> network.cut(first, each));
    NodeStatus late = awaitProposal();
    joiner.keepsLog = false;
    joiner.crash();
    joiner.start();
    world.runFor(120);
    first.pause();
    network.mend();
    group.sentinels.forEach(each -> each.hear(first, late));
    world.runFor(2_000);
    assertThat(group.promise.newest().getVersion()).isEqualTo(late.getRecord().getVersion() + 1);
    assertThat(sentinel.view().replicas()).noneMatch(replica -> replica.inSync());
    assertHealsWithoutLoss();
  }

  @Test
  void aPromotionOutlivesItsSentinelsThoughTheNewPrimaryDiesAtOnce() {
    deploy(2, 3);
    SimulatedNode heir = replicas.getFirst();
    heir.saveMillis = 1_000;
    network.isolate(List.of(first));
    assertThat(world.runUntil(heir::holdsLease, 1_000)).isTrue();
    assertThat(group.commitsWithin(100)).isTrue();
    heir.crash();
    group.sentinels.forEach(Machine::wipe);
    assertHealsWithoutLoss();
  }

  /** Returns the only replica, which is out of the set and has just been told to follow. */
  private SimulatedNode letReplicaRejoin() {
    deploy(2, 3);
    SimulatedNode joiner = replicas.getFirst();
    joiner.crash();
    world.runFor(1_000);
    joiner.start();
    assertThat(world.runUntil(() -> joiner.membership.duty() instanceof Duty.Follow, 1_000))
        .isTrue();
    return joiner;
  }

  private NodeStatus awaitProposal() {
    assertThat(world.runUntil(() -> first.membership.status().hasChange(), 250)).isTrue();
    return first.membership.status();
  }
}
