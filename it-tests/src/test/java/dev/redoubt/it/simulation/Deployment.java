package dev.redoubt.it.simulation;

import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.replication.group.Duty;
import dev.redoubt.sentinel.config.GroupConfig;
import dev.redoubt.sentinel.group.GroupView;
import dev.redoubt.sentinel.group.Obstacle;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A group, its sentinels, clients that read and write wherever they are let, and an operator. */
final class Deployment {
  private static final long SETTLING_LIMIT_MILLIS = 40_000;
  private static final long LOOK_MILLIS = 100;

  /** An obstacle that lasts this long after healing will not go away by itself. */
  private static final long OPERATOR_PATIENCE_MILLIS = 4_000;

  /** Long enough for a node that was forgotten to have found its way back, if it can. */
  private static final int LOOKS_BEFORE_RESTART = 130;

  final World world;
  final Promise promise;

  /** Those that are meant to run. */
  final List<SimulatedNode> nodes = new ArrayList<>();

  final List<SimulatedSentinel> sentinels = new ArrayList<>();

  private final List<SimulatedNode> everyNode = new ArrayList<>();
  private final String hostPrefix;
  private int sentinelsMade;
  private boolean resetDue;

  /** Sets everything up, and starts nothing. */
  Deployment(World world, String hostPrefix, int nodeCount, int sentinelCount) {
    this.world = world;
    this.hostPrefix = hostPrefix;
    promise = new Promise(world, everyNode);
    while (nodes.size() < nodeCount) {
      addNode();
    }
    while (sentinels.size() < sentinelCount) {
      addSentinel();
    }
    keepRequesting();
  }

  /** Starts everything in the same instant, and returns once the group is whole. */
  static Deployment whole(World world, int nodeCount, int sentinelCount) {
    var group = new Deployment(world, "", nodeCount, sentinelCount);
    group.healAndSettle();
    return group;
  }

  /** The node that every sentinel's configuration names. */
  SimulatedNode entry() {
    return everyNode.getFirst();
  }

  SimulatedNode addNode() {
    var replicaOf = nodes.isEmpty() ? null : entry().name;
    var node = new SimulatedNode(world, promise, hostPrefix + "node" + everyNode.size(), replicaOf);
    node.plugIn();
    everyNode.add(node);
    nodes.add(node);
    return node;
  }

  SimulatedSentinel addSentinel() {
    String name = hostPrefix + "sentinel" + sentinelsMade++;
    var sentinel = new SimulatedSentinel(world, promise, name, config());
    sentinel.plugIn();
    sentinels.add(sentinel);
    return sentinel;
  }

  /** Takes a machine off the operator's list. The next healing has the group forget it. */
  void giveUp(Machine machine) {
    world.note(machine, "is given up");
    nodes.removeIf(node -> node == machine);
    sentinels.removeIf(sentinel -> sentinel == machine);
    resetDue = true;
  }

  void resetWhenHealing() {
    resetDue = true;
  }

  List<Machine> machines() {
    return Stream.<Machine>concat(nodes.stream(), sentinels.stream()).toList();
  }

  /** Returns the primary of the newest record, or null if it is not where the record says. */
  SimulatedNode primary() {
    return Records.exists(promise.newest())
        ? world.network.nodeAt(Records.endpoint(Records.primary(promise.newest()).getAddress()))
        : null;
  }

  /** Returns the newest record that anyone still has. Later ones may have gone with sentinels. */
  GroupRecord survivingRecord() {
    return Stream.concat(
            nodes.stream().map(node -> node.membership.record()),
            sentinels.stream().map(SimulatedSentinel::savedRecord))
        .filter(Records::exists)
        .reduce((best, next) -> Records.supersedes(next, best) ? next : best)
        .orElseThrow();
  }

  /** Returns whether a write that is made from now on is acknowledged within the time. */
  boolean commitsWithin(long millis) {
    List<Log> before = everyNode.stream().map(node -> node.log).toList();
    Log shown = promise.shown();
    return world.runUntil(
        () -> promise.shown() != shown && before.stream().noneMatch(promise::isCoveredBy), millis);
  }

  /** Ends every fault, and requires the group to become whole, with every acknowledged write. */
  void healAndSettle() {
    Obstacle obstacle = heal();
    if (obstacle != null) {
      throw new AssertionError("the group awaits an order: " + obstacle.description());
    }
  }

  /** As {@link #healAndSettle}, but returns the obstacle if every sentinel names one. */
  Obstacle heal() {
    world.network.mend();
    machines().forEach(Machine::resume);
    machines().forEach(Machine::start);
    for (SimulatedSentinel sentinel : sentinels) {
      sentinel.config = config();
      sentinel.monitor.reconfigure(sentinel.config);
    }
    long start = world.nowMillis();
    long obstructedFor = 0;
    int looks = 0;
    for (int wholeLooks = 0; wholeLooks < 3; ) {
      if (world.nowMillis() - start > SETTLING_LIMIT_MILLIS) {
        throw new AssertionError("the group did not become whole:\n" + describe());
      }
      long replies = promise.replies();
      world.runFor(LOOK_MILLIS);
      wholeLooks = isWhole() && promise.replies() > replies ? wholeLooks + 1 : 0;
      boolean obstructed = sentinels.stream().allMatch(s -> s.view().obstacle() != null);
      obstructedFor = obstructed ? obstructedFor + LOOK_MILLIS : 0;
      if (obstructedFor > OPERATOR_PATIENCE_MILLIS) {
        return sentinels.getFirst().view().obstacle();
      }
      doChores(++looks == LOOKS_BEFORE_RESTART);
    }
    // One that was given up but still runs may yet join, and end.
    resetDue =
        world.network.sentinels.stream().anyMatch(s -> s.isRunning() && !sentinels.contains(s));
    promise.renew(primary());
    for (SimulatedNode node : nodes) {
      if (shouldBeInSync(node) && !node.log.startsWith(promise.shown())) {
        throw new AssertionError(node + " is in sync but lacks an acknowledged write");
      }
    }
    return null;
  }

  /** Points new and forgotten nodes at the primary, and has the group forget what was given up. */
  private void doChores(boolean restart) {
    SimulatedNode primary = primary();
    for (SimulatedNode node : nodes) {
      if (primary != null && node != primary && isForgotten(node)) {
        node.replicaOf = primary.address;
        if (restart) {
          node.stop();
          node.start();
        }
      }
    }
    if (resetDue) {
      sentinels.getFirst().monitor.reset();
    }
  }

  private boolean isForgotten(SimulatedNode node) {
    return Records.member(promise.newest(), node.membership.status().getNodeId()) == null;
  }

  private GroupConfig config() {
    return new GroupConfig("g", entry().name, Math.max(sentinels.size(), 1) / 2 + 1, 500);
  }

  private boolean isWhole() {
    SimulatedNode primary = primary();
    return primary != null
        && primary.membership.duty() instanceof Duty.Lead
        && promise.newest().getAsynchronous() == primary.asynchronous
        && promise.newest().getSentinelsCount() == sentinels.size()
        && sentinels.stream().map(SimulatedSentinel::view).allMatch(this::isWhole);
  }

  private boolean isWhole(GroupView view) {
    return view.phase() == GroupView.Phase.STEADY
        && view.hasLeader()
        && view.obstacle() == null
        && view.epoch() == promise.newest().getEpoch()
        && view.replicas().size() == nodes.size() - 1
        && view.replicas().stream().noneMatch(GroupView.Instance::down)
        && view.replicas().stream().filter(GroupView.Instance::inSync).count()
            == nodes.stream().filter(node -> node != primary() && shouldBeInSync(node)).count()
        && view.sentinels().size() == sentinels.size() - 1
        && view.sentinels().stream().noneMatch(GroupView.Instance::down);
  }

  private boolean shouldBeInSync(SimulatedNode node) {
    return node == primary() || (node.priority > 0 && !primary().asynchronous);
  }

  private void keepRequesting() {
    for (SimulatedNode node : everyNode) {
      node.serve(world.random.nextBoolean());
    }
    world.after(world.random.nextInt(1, 30), this::keepRequesting);
  }

  private String describe() {
    var text = new StringBuilder();
    for (SimulatedNode node : nodes) {
      text.append(
          "%s at %s: %s, %s%n"
              .formatted(
                  node,
                  node.address,
                  node.membership.duty().getClass().getSimpleName(),
                  node.membership.awaited()));
    }
    for (SimulatedSentinel each : sentinels) {
      GroupView view = each.view();
      text.append(
          "%s at %s: %s, leader %b, %d other voters, %s%n"
              .formatted(
                  each,
                  each.address,
                  view.phase(),
                  view.hasLeader(),
                  view.sentinels().size(),
                  view.obstacle()));
    }
    return text.toString();
  }
}
