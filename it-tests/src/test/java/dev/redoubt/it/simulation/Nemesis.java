package dev.redoubt.it.simulation;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.wire.GroupRecord;
import java.util.ArrayList;
import java.util.List;

/**
 * Does harm at random. Each seed uses only some kinds of it, which finds more than an even mix of
 * all would.
 */
final class Nemesis {
  private static final int MOST_NODES = 4;
  private static final int MOST_SENTINELS = 5;

  private final Deployment group;
  private final World world;
  private final Network network;
  private final List<Runnable> repertoire = new ArrayList<>();
  private boolean moved;

  Nemesis(Deployment group) {
    this.group = group;
    world = group.world;
    network = world.network;
    mayUse(2, () -> victim().crash());
    mayUse(2, () -> restartSoon(victim()));
    mayUse(3, () -> node().stop());
    mayUse(3, () -> node().losePower());
    mayUse(6, this::endEveryNode);
    mayUse(3, () -> wipe(victim()));
    mayUse(2, () -> victim().pause());
    mayUse(3, () -> pauseBriefly(victim()));
    mayUse(8, () -> node().beBusyFor(world.random.nextInt(1_000)));
    mayUse(2, () -> network.isolate(List.of(victim())));
    mayUse(2, () -> network.isolate(List.of(victim(), machine(), sentinel())));
    mayUse(2, () -> network.cut(victim(), machine()));
    mayUse(3, () -> network.cut(node(), node()));
    mayUse(2, () -> hideFromSentinels(node()));
    mayUse(3, () -> network.congest(world.pick(List.of(10, 50, 400))));
    mayUse(3, () -> network.loseAndReorder(world.pick(List.of(3, 10, 50))));
    mayUse(2, this::askForFailover);
    mayUse(5, this::changeSentinels);
    mayUse(6, this::replaceSentinels);
    mayUse(6, this::changeNodes);
    mayUse(8, this::reset);
    mayUse(10, this::move);
    mayUse(6, this::changeSettings);
    mayUse(20, this::switchCommitMode);
    repertoire.add(() -> group.machines().forEach(Machine::start));
    repertoire.add(this::relent);
  }

  /** Does one thing, and lets some time pass. */
  void strike() {
    world.pick(repertoire).run();
    if (world.oneIn(3)) {
      // The moments around a change of the record are the delicate ones.
      GroupRecord before = group.promise.newest();
      world.runUntil(() -> group.promise.newest().getVersion() != before.getVersion(), 900);
      world.runFor(world.random.nextInt(8));
    } else {
      world.runFor(world.random.nextInt(world.oneIn(2) ? 30 : 700));
    }
  }

  private void mayUse(int oneIn, Runnable harm) {
    if (world.oneIn(oneIn)) {
      repertoire.add(harm);
    }
  }

  private SimulatedNode node() {
    SimulatedNode primary = group.primary();
    return group.nodes.contains(primary) && world.oneIn(2) ? primary : world.pick(group.nodes);
  }

  private SimulatedSentinel sentinel() {
    return world.pick(group.sentinels);
  }

  private Machine machine() {
    return world.pick(group.machines());
  }

  private Machine victim() {
    return world.oneIn(3) ? sentinel() : node();
  }

  private void relent() {
    if (world.oneIn(2)) {
      network.mend();
    } else {
      group.machines().forEach(Machine::resume);
    }
  }

  private void restartSoon(Machine machine) {
    machine.crash();
    world.runFor(world.random.nextInt(50));
    machine.start();
  }

  private void pauseBriefly(Machine machine) {
    machine.pause();
    world.after(world.random.nextInt(900), machine::resume);
  }

  private void endEveryNode() {
    for (SimulatedNode node : group.nodes) {
      world.<Runnable>pick(List.of(node::stop, node::crash, node::losePower)).run();
      world.runFor(world.random.nextInt(20));
    }
  }

  private void hideFromSentinels(SimulatedNode node) {
    boolean deaf = world.oneIn(2);
    group.sentinels.forEach(each -> network.cut(deaf ? each : node, deaf ? node : each));
  }

  /** A new sentinel that meets only a new node cannot know that there ever was a group. */
  private void wipe(Machine machine) {
    boolean groupStaysKnown =
        machine instanceof SimulatedSentinel
            ? entryRemembersGroup()
            : machine != group.entry()
                || world.network.sentinels.stream()
                    .allMatch(
                        s -> s.remembersGroup() || !(s.isRunning() || group.sentinels.contains(s)));
    if (groupStaysKnown) {
      machine.wipe();
    }
  }

  private boolean entryRemembersGroup() {
    return group.entry().disk.state != null;
  }

  private void askForFailover() {
    Endpoint target = world.oneIn(2) ? null : world.pick(group.nodes).address;
    SimulatedSentinel sentinel = sentinel();
    SimulatedNode node = node();
    if (sentinel.isAwake() && world.oneIn(2)) {
      world.note(
          sentinel, "is asked to fail over: " + sentinel.monitor.demandFailover(false, target));
    } else if (node.isAwake()) {
      world.note(node, "is asked to fail over: " + node.membership.requestFailover(target));
    }
  }

  private void changeSentinels() {
    SimulatedSentinel sentinel = sentinel();
    if (world.oneIn(2) || group.sentinels.size() == 1) {
      if (group.sentinels.size() < MOST_SENTINELS && entryRemembersGroup()) {
        group.addSentinel().start();
      }
      return;
    }
    group.giveUp(sentinel);
    if (sentinel.isAwake() && world.oneIn(2)) {
      sentinel.monitor.leave();
    } else {
      sentinel.crash();
    }
  }

  /** The old ones may live on for a while, perhaps cut off with a node. */
  private void replaceSentinels() {
    if (!entryRemembersGroup()) {
      return;
    }
    List<SimulatedSentinel> old = List.copyOf(group.sentinels);
    old.forEach(group::giveUp);
    old.forEach(_ -> group.addSentinel().start());
    int linger = world.oneIn(2) ? 0 : world.random.nextInt(3_000, 6_000);
    old.forEach(sentinel -> world.after(linger, sentinel::crash));
    var island = new ArrayList<Machine>(old);
    if (world.oneIn(2)) {
      island.add(world.pick(group.nodes));
    }
    network.isolate(island);
    world.runFor(world.random.nextInt(1_500, 4_000));
  }

  private void changeNodes() {
    SimulatedNode node = world.pick(group.nodes);
    if (group.nodes.size() < MOST_NODES && world.oneIn(2)) {
      group.addNode().start();
    } else if (group.nodes.size() > 2 && node != group.entry()) {
      group.giveUp(node);
      node.replicaOf = null;
      if (!(node.isAwake() && node.disk.state != null && node.gate() == null && node.detach())) {
        node.wipe();
      }
    }
  }

  private void reset() {
    SimulatedSentinel sentinel = sentinel();
    if (sentinel.isAwake()) {
      world.note(sentinel, "is reset");
      sentinel.monitor.reset();
    }
  }

  /** Nothing could find a group whose machines had all moved and had no names. */
  private void move() {
    Machine machine = machine();
    if (!moved && machine != group.entry()) {
      moved = true;
      machine.moveTo(network.newAddress());
      group.resetWhenHealing();
    }
  }

  private void changeSettings() {
    SimulatedNode node = world.pick(group.nodes);
    if (node.isAwake()) {
      node.priority = world.pick(List.of(0, 50, 100));
      node.minReplicas = world.random.nextInt(group.nodes.size());
      node.configure();
      world.note(node, "has priority " + node.priority + ", wants " + node.minReplicas);
    }
  }

  private void switchCommitMode() {
    boolean asynchronous = !group.entry().asynchronous;
    world.note("commits", asynchronous ? "are asynchronous" : "are synchronous");
    group.promise.suspend();
    for (SimulatedNode node : group.nodes) {
      node.asynchronous = asynchronous;
      node.configure();
    }
  }
}
