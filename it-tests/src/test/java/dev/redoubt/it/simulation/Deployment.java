package dev.redoubt.it.simulation;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.replication.group.Duty;
import dev.redoubt.sentinel.config.GroupConfig;
import dev.redoubt.sentinel.group.GroupView;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A group, its sentinels, and clients that read and write wherever they are let. */
final class Deployment {
  private static final long SETTLING_LIMIT_MILLIS = 30_000;

  final World world;
  final History history = new History();
  final List<SimulatedNode> nodes = new ArrayList<>();
  final List<SimulatedSentinel> sentinels = new ArrayList<>();

  /** Starts everything in the same instant, and returns once the group is whole. */
  Deployment(long seed, int nodeCount, int sentinelCount) {
    world = new World(seed, this::checkOnePrimaryAtMost);
    for (int i = 0; i < nodeCount; i++) {
      nodes.add(new SimulatedNode(this, "node" + i, i == 0 ? null : nodes.getFirst().address));
    }
    var config = new GroupConfig("g", nodes.getFirst().address, sentinelCount / 2 + 1, 500);
    for (int i = 0; i < sentinelCount; i++) {
      sentinels.add(new SimulatedSentinel(this, "sentinel" + i, config));
    }
    keepRequesting();
    healAndSettle();
  }

  List<Machine> machines() {
    return Stream.<Machine>concat(nodes.stream(), sentinels.stream()).toList();
  }

  SimulatedNode nodeAt(Endpoint address) {
    return nodes.stream().filter(node -> node.address.equals(address)).findAny().orElseThrow();
  }

  /** Returns the primary of the newest record that any node has. */
  SimulatedNode primary() {
    GroupRecord newest = Records.NONE;
    for (SimulatedNode node : nodes) {
      GroupRecord known = node.membership.record();
      newest = known.getVersion() > newest.getVersion() ? known : newest;
    }
    return nodeAt(Records.endpoint(Records.primary(newest).getAddress()));
  }

  /** Cuts every route between these machines and the rest. */
  void isolate(List<? extends Machine> island) {
    for (Machine outside : machines()) {
      if (!island.contains(outside)) {
        island.forEach(inside -> world.cut(inside, outside));
        island.forEach(inside -> world.cut(outside, inside));
      }
    }
  }

  /** Returns whether a write that is made from now on is acknowledged within the time. */
  boolean commitsWithin(long millis) {
    int beyond = nodes.stream().mapToInt(node -> node.log.size()).max().orElseThrow();
    return world.runUntil(() -> history.size() > beyond, millis);
  }

  /** Ends every fault, and requires the group to become whole, with every acknowledged write. */
  void healAndSettle() {
    if (!heal()) {
      throw new AssertionError("the group awaits an order:\n" + describe());
    }
  }

  /** As {@link #healAndSettle}, but returns false if the group has a right to await an order. */
  boolean heal() {
    world.mendNetwork();
    machines().forEach(Machine::resume);
    machines().forEach(Machine::start);
    int quietRounds = 0;
    for (long waited = 0; quietRounds < 4; waited += 200) {
      if (waited > SETTLING_LIMIT_MILLIS) {
        if (rightlyAwaitsOrder()) {
          return false;
        }
        throw new AssertionError("the group did not become whole:\n" + describe());
      }
      int committed = history.size();
      world.runFor(200);
      quietRounds = isWhole() && history.size() > committed ? quietRounds + 1 : 0;
    }
    for (SimulatedNode node : nodes) {
      if (!history.isHeldBy(node.log)) {
        throw new AssertionError(node + " is in sync but lacks an acknowledged write");
      }
    }
    return true;
  }

  /** The primary has restarted with less than another node holds, and a sentinel has said so. */
  private boolean rightlyAwaitsOrder() {
    SimulatedNode primary = primary();
    return primary.membership.duty() instanceof Duty.Wait
        && history.isHeldBy(primary.log)
        && nodes.stream().anyMatch(node -> node.log.size() > primary.log.size())
        && sentinels.stream()
            .flatMap(sentinel -> sentinel.events.stream())
            .anyMatch(event -> event.startsWith("-failover-abort-no-good-slave"));
  }

  private boolean isWhole() {
    return sentinels.stream().map(sentinel -> sentinel.monitor.view()).allMatch(this::isWhole);
  }

  private boolean isWhole(GroupView view) {
    return view.phase() == GroupView.Phase.STEADY
        && view.primary().address().equals(primary().address)
        && view.replicas().size() == nodes.size() - 1
        && view.replicas().stream().allMatch(replica -> replica.inSync() && !replica.down())
        && view.sentinels().size() == sentinels.size() - 1
        && view.sentinels().stream().noneMatch(GroupView.Instance::down);
  }

  private void keepRequesting() {
    for (SimulatedNode node : nodes) {
      boolean write = world.random.nextBoolean();
      node.inThisRun(() -> node.serve(write)).run();
    }
    world.after(world.random.nextInt(1, 20), this::keepRequesting);
  }

  private void checkOnePrimaryAtMost() {
    int serving = 0;
    for (SimulatedNode node : nodes) {
      serving += node.holdsLease() ? 1 : 0;
    }
    if (serving > 1) {
      throw new AssertionError("two primaries may answer at once:\n" + describe());
    }
  }

  private String describe() {
    return Stream.concat(
            nodes.stream().map(node -> node + " " + node.membership.duty()),
            sentinels.stream()
                .map(sentinel -> sentinel + " " + String.join("\n  ", sentinel.events)))
        .collect(Collectors.joining("\n"));
  }
}
