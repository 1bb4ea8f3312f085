package dev.redoubt.it.simulation;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.Member;
import dev.redoubt.sentinel.group.Obstacle;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * The life of one group, all of which follows from a seed: rounds of random harm, each followed by
 * healing. The group must then become whole, or rightly say that it awaits an order, and become
 * whole once that is given.
 */
public final class Simulation implements LongConsumer {
  private static final int MOST_STRIKES = 14;
  private static final int MOST_ORDERS = 2;

  /** Runs {@code COUNT} seeds from {@code FIRST}. A single seed's failure comes with its story. */
  public static void main(String[] args) {
    if (args.length != 2) {
      System.err.println("Usage: Simulation FIRST COUNT");
      System.exit(2);
    }
    long first = Long.parseLong(args[0]);
    long count = Long.parseLong(args[1]);
    long failures = 0;
    for (long seed = first; seed < first + count; seed++) {
      try {
        new Simulation().accept(seed);
      } catch (AssertionError e) {
        failures++;
        if (count == 1) {
          e.printStackTrace(System.out);
        } else {
          System.out.println(e.getMessage().lines().findFirst().orElseThrow());
        }
      }
    }
    System.out.println(failures + " of " + count + " seeds failed");
    System.exit(failures == 0 ? 0 : 1);
  }

  @Override
  public void accept(long seed) {
    var world = new World(seed);
    try (var _ = new QuietLog()) {
      live(world);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("seed " + seed + ": " + e + "\n" + world.story(), e);
    }
  }

  private static void live(World world) {
    int nodes = world.pick(List.of(2, 2, 3, 3, 3, 4));
    int sentinels = world.pick(List.of(1, 1, 3, 3, 3, 3, 3, 5));
    var group = new Deployment(world, "", nodes, sentinels);
    boolean keepsLog = !world.oneIn(4);
    for (SimulatedNode node : group.nodes) {
      node.keepsLog = keepsLog;
      node.loadMillis = world.pick(List.of(2, 20, 400));
    }
    group.healAndSettle();
    var nemesis = new Nemesis(group);
    do {
      for (int strikes = world.random.nextInt(2, MOST_STRIKES); strikes > 0; strikes--) {
        nemesis.strike();
      }
      heal(group);
    } while (world.oneIn(5));
  }

  private static void heal(Deployment group) {
    for (SimulatedNode node : group.nodes) {
      node.minReplicas = 0;
      node.asynchronous = group.entry().asynchronous;
      node.configure();
    }
    // Sentinels that were given up may still be running, and take an order with them when they end.
    for (int orders = 0; orders < MOST_ORDERS; orders++) {
      Obstacle obstacle = group.heal();
      if (obstacle == null) {
        return;
      }
      if (!mayAwaitOrder(group, obstacle)) {
        throw new AssertionError("the group awaits an order for no reason: " + obstacle);
      }
      group.promise.acceptLoss();
      occupyAnAddress(group);
      var verdict = group.sentinels.getFirst().monitor.demandFailover(true, null);
      group.world.note("the operator", "accepts loss, since " + obstacle + ": " + verdict);
    }
    group.healAndSettle();
  }

  /** Sentinels promote only what answers at a member's address. */
  private static void occupyAnAddress(Deployment group) {
    List<Endpoint> addresses =
        group.survivingRecord().getMembersList().stream()
            .map(member -> Records.endpoint(member.getAddress()))
            .toList();
    if (addresses.stream().map(group.world.network::nodeAt).noneMatch(group.nodes::contains)) {
      SimulatedNode spare = group.nodes.getFirst();
      spare.replicaOf = null;
      spare.moveTo(addresses.getFirst());
      spare.start();
      group.world.runFor(1_000);
    }
  }

  /** Everything runs by now, so only what was lost for good can be a reason. */
  private static boolean mayAwaitOrder(Deployment group, Obstacle obstacle) {
    List<Member> members = group.survivingRecord().getMembersList();
    return switch (obstacle.kind()) {
      case NO_QUORUM, NODE_LOADING -> false;
      case NO_MAJORITY, TAKEOVER -> members.stream().anyMatch(m -> runOf(m, group) == null);
      case NODE_ABSENT, FOLDER_LOST, HOLDS_MORE, MAY_HOLD_DATA ->
          members.stream().noneMatch(member -> couldLead(member, group));
    };
  }

  private static boolean couldLead(Member member, Deployment group) {
    SimulatedNode node = runOf(member, group);
    return node != null
        && node.priority > 0
        && node.membership.status().getIncarnation() == member.getInSyncIncarnation();
  }

  private static SimulatedNode runOf(Member member, Deployment group) {
    SimulatedNode node = group.world.network.nodeAt(Records.endpoint(member.getAddress()));
    return node != null
            && node.isRunning()
            && node.membership.status().getNodeId().equals(member.getId())
        ? node
        : null;
  }
}
