package dev.redoubt.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.Member;
import dev.redoubt.replication.group.Duty;
import dev.redoubt.sentinel.group.GroupMonitor.Verdict;
import dev.redoubt.sentinel.group.GroupView.Instance;
import dev.redoubt.sentinel.group.Obstacle.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults that operators have met, each with one right outcome. */
final class OperatorFaultsTest extends Scenario {
  @Test
  void aPrimaryThatIsCutOffAcknowledgesNothingAndRejoinsAsAReplica() {
    network.isolate(List.of(first, sentinel));
    world.runFor(800);
    assertThat(first.holdsLease()).isFalse();
    assertThat(group.primary().holdsLease()).isTrue();
    assertHealsWithoutLoss();
    assertThat(first.membership.duty()).isInstanceOf(Duty.Follow.class);
  }

  @Test
  void aPrimaryThatRestartsEmptyWipesNoReplica() {
    replicas.forEach(replica -> replica.fullSyncs = 0);
    first.keepsLog = false;
    first.crash();
    first.start();
    assertThat(group.commitsWithin(300)).isTrue();
    assertHealsWithoutLoss();
    assertThat(replicas).contains(group.primary()).allMatch(replica -> replica.fullSyncs == 0);
  }

  @Test
  void aPrimaryThatIsSlowToLoadIsReplacedAtOnce() {
    first.loadMillis = 60_000;
    first.crash();
    first.start();
    assertThat(group.commitsWithin(300)).isTrue();
  }

  @Test
  void aReplicaThatMissedWritesIsPromotedOnlyOnOrder() {
    deploy(2, 3);
    SimulatedNode replica = replicas.getFirst();
    replica.crash();
    world.runFor(1_000);
    first.crash();
    replica.start();
    assertThat(group.commitsWithin(10_000)).isFalse();
    assertAwaits(Kind.NODE_ABSENT, first);
    assertThat(sentinel.monitor.loss(null).successor()).isEqualTo(replica.address);
    assertThat(sentinel.monitor.loss(null).knownBytes()).isPositive();
    assertThat(sentinel.monitor.demandFailover(false, null)).isEqualTo(Verdict.NO_IN_SYNC_REPLICA);
    group.promise.acceptLoss();
    assertThat(sentinel.monitor.demandFailover(true, null)).isEqualTo(Verdict.BEGUN);
    assertThat(group.commitsWithin(1_000)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void everythingIsKilledAndRestartedInAnyOrder(long seed) {
    deploy(seed, 3, 3);
    var machines = new ArrayList<>(group.machines());
    machines.forEach(Machine::crash);
    Collections.shuffle(machines, new Random(seed));
    for (Machine machine : machines) {
      machine.start();
      world.runFor(700);
    }
    assertHealsWithoutLoss();
  }

  @Test
  void everythingIsKilledWithPersistenceOffAndReturnsEmpty() {
    Log shown = group.promise.shown();
    group.nodes.forEach(node -> node.keepsLog = false);
    group.machines().forEach(Machine::crash);
    group.healAndSettle();
    assertThat(group.primary().log.sharedWith(shown).length()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void sentinelsAreReplacedOneByOneManyTimes(boolean atNewAddresses) {
    for (int i = 0; i < 20; i++) {
      SimulatedSentinel replaced = group.sentinels.get(i % 3);
      replaced.wipe();
      if (atNewAddresses) {
        replaced.moveTo(network.newAddress());
        world.runFor(3_000);
      }
      assertHealsWithoutLoss();
    }
    assertThat(group.promise.newest().getGeneration()).isZero();
    sentinel.crash();
    first.crash();
    assertThat(group.commitsWithin(1_000)).isTrue();
  }

  @Test
  void sentinelsThatAreAllReplacedAtOnceTakeOverFromTheNodes() {
    startNewSentinels().forEach(Machine::crash);
    assertHealsWithoutLoss();
    assertThat(epoch()).isEqualTo(1);
    assertThat(first.disconnections).isZero();
    first.crash();
    assertThat(group.commitsWithin(300)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void sentinelsThatStartInTheSameInstantFormOneRaftGroup(long seed) {
    deploy(seed, 2, 5);
    assertThat(group.promise.newest().getGeneration()).isZero();
    assertThat(group.sentinels).allMatch(each -> each.view().sentinels().size() == 4);
  }

  @Test
  void sentinelsThatReturnLongAfterThePrimaryDiedFailOver() {
    group.sentinels.forEach(Machine::crash);
    world.runFor(10_000);
    assertThat(group.commitsWithin(100)).isTrue();
    first.crash();
    world.runFor(120_000);
    group.sentinels.forEach(Machine::start);
    assertThat(group.commitsWithin(2_000)).isTrue();
  }

  @Test
  void aPrimaryWhoseNameStopsResolvingCountsAsDown() {
    network.point(first.name, null);
    assertThat(world.runUntil(() -> epoch() == 2, 700)).isTrue();
    assertThat(group.commitsWithin(300)).isTrue();
  }

  @Test
  void everythingRestartsOnNewAddressesUnderTheSameNames() {
    for (SimulatedNode node : group.nodes) {
      node.announced = node.name;
      node.configure();
    }
    world.runFor(1_000);
    List<String> ids = memberIds();
    group.machines().forEach(machine -> machine.moveTo(network.newAddress()));
    assertHealsWithoutLoss();
    assertThat(memberIds()).isEqualTo(ids);
  }

  @Test
  void aReplicaWithNoNameThatMovesIsFoundAgain() {
    List<String> ids = memberIds();
    replicas.getFirst().moveTo(network.newAddress());
    assertHealsWithoutLoss();
    assertThat(memberIds()).isEqualTo(ids);
  }

  @Test
  void aNodeOfAnotherGroupAtAMembersAddressIsLeftAlone() {
    var other = new Deployment(world, "other-", 2, 1);
    other.healAndSettle();
    SimulatedNode intruder = other.nodes.getLast();
    SimulatedNode displaced = replicas.getFirst();
    String groupId = intruder.membership.record().getGroupId();
    displaced.crash();
    group.nodes.remove(displaced);
    intruder.moveTo(displaced.address);
    other.healAndSettle();
    assertHealsWithoutLoss();
    assertThat(intruder.membership.record().getGroupId()).isEqualTo(groupId);
    assertThat(intruder.log.sharedWith(first.log).length()).isZero();
    assertThat(epoch()).isEqualTo(1);
  }

  @Test
  void announcedAddressesGoToClientsWhilePeersKeepTheirOwn() {
    for (SimulatedNode node : group.nodes) {
      node.announced = new Endpoint("outside", 7000 + node.number);
      node.configure();
    }
    for (SimulatedSentinel each : group.sentinels) {
      each.announced = new Endpoint("outside", 7000 + each.number);
      each.crash();
    }
    assertHealsWithoutLoss();
    first.crash();
    assertThat(group.commitsWithin(300)).isTrue();
    assertThat(sentinel.view().primary().address()).isEqualTo(group.primary().announced);
    assertThat(sentinel.view().sentinels())
        .extracting(Instance::address)
        .allMatch(a -> a.host().equals("outside"));
    assertThat(sentinel.events)
        .contains("+switch-master g outside 7000 outside " + group.primary().announced.port());
  }

  @Test
  void sentinelsThatArePausedForAMinuteBlameNobody() {
    group.sentinels.forEach(Machine::pause);
    world.runFor(60_000);
    assertHealsWithoutLoss();
    assertThat(sentinel.events).noneMatch(e -> e.startsWith("-in-sync") || e.startsWith("+sdown"));
  }

  @Test
  void nodesThatRestartWithTheirLogsResyncPartially() {
    group.nodes.forEach(node -> node.fullSyncs = 0);
    replicas.getFirst().crash();
    assertHealsWithoutLoss();
    first.beBusyFor(100);
    world.runFor(50);
    first.stop();
    assertHealsWithoutLoss();
    assertThat(group.nodes).allMatch(node -> node.fullSyncs == 0);
  }

  @Test
  void aBusyPrimaryIsNotDeadUntilThirtySecondsHavePassed() {
    first.beBusyFor(29_000);
    world.runFor(30_000);
    assertThat(epoch()).isEqualTo(1);
    first.beBusyFor(40_000);
    assertThat(world.runUntil(() -> epoch() == 2, 31_000)).isTrue();
  }

  @Test
  void aPrimaryThatIsDemotedOrCannotCommitClosesItsClients() {
    network.isolate(List.of(first));
    world.runFor(2_500);
    assertThat(first.disconnections).isEqualTo(1);
    assertHealsWithoutLoss();
    assertThat(first.disconnections).isEqualTo(2);
  }

  @Test
  void theCandidateDiesInMidPromotionAndTheNextOneFinishes() {
    first.crash();
    assertThat(world.runUntil(() -> epoch() == 2, 100)).isTrue();
    group.primary().crash();
    assertThat(group.commitsWithin(500)).isTrue();
    assertHealsWithoutLoss();
  }

  @Test
  void theRaftLeaderDiesInMidPromotionAndTheNextOneFinishes() {
    first.crash();
    assertThat(world.runUntil(() -> fencingSentinel() != null, 100)).isTrue();
    fencingSentinel().crash();
    assertThat(group.commitsWithin(1_200)).isTrue();
    assertHealsWithoutLoss();
  }

  @Test
  void aLinkThatFailsOneWayOrBetweenTwoPartiesCausesNoFlapping() {
    network.cut(first, sentinel);
    network.cut(replicas.getFirst(), first);
    network.cut(group.sentinels.get(1), group.sentinels.get(2));
    world.runFor(3_000);
    long version = group.promise.newest().getVersion();
    world.runFor(30_000);
    assertThat(group.commitsWithin(100)).isTrue();
    assertThat(group.promise.newest().getVersion()).isEqualTo(version);
    assertThat(epoch()).isEqualTo(1);
  }

  @Test
  void newSentinelsDoNotTakeOverWhileTheOldOnesAreCutOffWithAReplica() {
    var island = new ArrayList<Machine>(startNewSentinels());
    SimulatedNode replica = replicas.getFirst();
    island.add(replica);
    network.isolate(island);
    world.runFor(20_000);
    assertThat(first.membership.record().getGeneration()).isZero();
    assertThat(first.holdsLease()).isFalse();
    assertThat(replica.holdsLease()).isTrue();
    assertAwaits(Kind.TAKEOVER, replica);
  }

  @Test
  void aPrimaryThatPausesWakesAndDiesHasRemovedNoReplica() {
    first.pause();
    world.runFor(380);
    first.resume();
    world.runFor(30);
    first.crash();
    assertThat(group.commitsWithin(300)).isTrue();
    assertThat(group.promise.newest().getMembersList()).filteredOn(Records::isInSync).hasSize(2);
  }

  @Test
  void aWipedPrimaryAcknowledgesNothingAtTheOldAddress() {
    group.sentinels.forEach(Machine::pause);
    first.wipe();
    first.start();
    assertThat(group.commitsWithin(5_000)).isFalse();
    assertThat(first.log.length()).isZero();
    assertHealsWithoutLoss();
  }

  private List<String> memberIds() {
    return group.promise.newest().getMembersList().stream().map(Member::getId).toList();
  }

  private SimulatedSentinel fencingSentinel() {
    return group.sentinels.stream()
        .filter(each -> each.events.stream().anyMatch(event -> event.startsWith("+try-failover")))
        .findAny()
        .orElse(null);
  }
}
