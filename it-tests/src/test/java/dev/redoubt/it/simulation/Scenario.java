package dev.redoubt.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.sentinel.group.Obstacle;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * The cast of a scripted test: at first a whole group of three nodes and three sentinels. The
 * {@link Promise} is checked throughout. Times are simulated, so they are the protocol's and not
 * the CPU's.
 */
abstract class Scenario {
  World world;
  Network network;
  Deployment group;
  SimulatedNode first;
  List<SimulatedNode> replicas;
  SimulatedSentinel sentinel;

  private QuietLog log;

  @BeforeEach
  void setUp() {
    log = new QuietLog();
    deploy(3, 3);
  }

  @AfterEach
  void tearDown() {
    log.close();
  }

  void deploy(int nodes, int sentinels) {
    deploy(1, nodes, sentinels);
  }

  void deploy(long seed, int nodes, int sentinels) {
    world = new World(seed);
    network = world.network;
    group = Deployment.whole(world, nodes, sentinels);
    first = group.entry();
    replicas = List.copyOf(group.nodes.subList(1, nodes));
    sentinel = group.sentinels.getFirst();
  }

  long epoch() {
    return group.promise.newest().getEpoch();
  }

  /** Heals the group, which must then hold every write that was acknowledged. */
  void assertHealsWithoutLoss() {
    Log shown = group.promise.shown();
    group.healAndSettle();
    assertThat(group.primary().log.startsWith(shown)).as("nothing is lost").isTrue();
  }

  void assertAwaits(Obstacle.Kind kind, SimulatedNode node) {
    Obstacle obstacle = group.sentinels.getFirst().view().obstacle();
    assertThat(obstacle).isNotNull();
    assertThat(obstacle.kind()).isEqualTo(kind);
    assertThat(network.nodeAt(obstacle.node())).isSameAs(node);
  }

  /** Starts three sentinels with empty folders, and returns the old ones, which still run. */
  List<SimulatedSentinel> startNewSentinels() {
    List<SimulatedSentinel> old = List.copyOf(group.sentinels);
    group.sentinels.clear();
    old.forEach(_ -> group.addSentinel());
    group.sentinels.forEach(Machine::start);
    sentinel = group.sentinels.getFirst();
    return old;
  }
}
