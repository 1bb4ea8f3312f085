package dev.redoubt.it.simulation;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.protocol.control.wire.Order;
import dev.redoubt.protocol.control.wire.PeerMessage;
import dev.redoubt.protocol.control.wire.SentinelState;
import dev.redoubt.sentinel.config.GroupConfig;
import dev.redoubt.sentinel.group.GroupMonitor;
import dev.redoubt.sentinel.group.MonitorHost;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A real {@link GroupMonitor}, which hears only from the addresses that it asks to. */
final class SimulatedSentinel extends Machine implements MonitorHost {
  final List<String> events = new ArrayList<>();
  GroupMonitor monitor;

  private final Deployment deployment;
  private final GroupConfig config;
  private Set<Endpoint> watchedNodes = Set.of();
  private Set<Endpoint> watchedSentinels = Set.of();
  private SentinelState disk;

  SimulatedSentinel(Deployment deployment, String name, GroupConfig config) {
    super(deployment.world, name);
    this.deployment = deployment;
    this.config = config;
  }

  void hear(SimulatedNode node, NodeStatus status) {
    if (watchedNodes.contains(node.address)) {
      world.send(node, this, () -> monitor.nodeReported(node.address, status));
    }
  }

  @Override
  void boot() {
    monitor = new GroupMonitor(config, address, Optional.ofNullable(disk), this, world.random);
  }

  @Override
  void tick() {
    monitor.tick();
    for (SimulatedNode node : deployment.nodes) {
      if (!node.isRunning() && watchedNodes.contains(node.address)) {
        world.send(node, this, () -> monitor.nodeRefused(node.address));
      }
    }
  }

  @Override
  void wipe() {
    disk = null;
  }

  @Override
  public void keepInTouch(Set<Endpoint> nodes, Set<Endpoint> sentinels) {
    watchedNodes = nodes;
    watchedSentinels = sentinels;
  }

  @Override
  public void order(Endpoint target, Order order) {
    SimulatedNode node = deployment.nodeAt(target);
    world.send(this, node, () -> node.membership.obey(order));
  }

  @Override
  public void tell(String sentinelId, PeerMessage message) {
    for (SimulatedSentinel peer : deployment.sentinels) {
      if (peer.watchedSentinels.contains(address) && peer.monitor.sentinelId().equals(sentinelId)) {
        world.send(this, peer, () -> peer.monitor.peerSaid(message));
      }
    }
  }

  @Override
  public void persist(SentinelState state) {
    disk = state;
  }

  @Override
  public void publish(String event, String payload) {
    events.add(event + " " + payload);
  }
}
