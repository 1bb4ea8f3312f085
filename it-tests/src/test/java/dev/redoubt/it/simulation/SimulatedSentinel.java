package dev.redoubt.it.simulation;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.protocol.control.wire.Order;
import dev.redoubt.protocol.control.wire.PeerMessage;
import dev.redoubt.protocol.control.wire.RaftState;
import dev.redoubt.protocol.control.wire.SentinelState;
import dev.redoubt.sentinel.config.GroupConfig;
import dev.redoubt.sentinel.group.GroupMonitor;
import dev.redoubt.sentinel.group.GroupView;
import dev.redoubt.sentinel.group.MonitorHost;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A real {@link GroupMonitor}, which hears only from the addresses that it asks to. */
final class SimulatedSentinel extends Machine implements MonitorHost {
  private record Watch(Endpoint address, SimulatedNode node) {}

  /** A stream on which this sentinel listens to another, under the id that it had then. */
  private record Stream(Machine speaker, String listenerId) {}

  final List<String> events = new ArrayList<>();
  GroupMonitor monitor;
  GroupConfig config;
  Endpoint announced = new Endpoint("", 0);

  private final Promise promise;
  private final List<Watch> watches = new ArrayList<>();
  private final List<Stream> streams = new ArrayList<>();
  private Set<Endpoint> watchedNodes = Set.of();
  private Set<Endpoint> watchedSentinels = Set.of();
  private SentinelState disk;

  SimulatedSentinel(World world, Promise promise, String name, GroupConfig config) {
    super(world, name);
    this.promise = promise;
    this.config = config;
    world.network.sentinels.add(this);
  }

  GroupView view() {
    return monitor.view();
  }

  /** Whether it would know its group after a restart. */
  boolean remembersGroup() {
    return savedRecord().getVersion() > 0;
  }

  GroupRecord savedRecord() {
    return disk == null ? Records.NONE : disk.getRecord();
  }

  void hear(SimulatedNode node, NodeStatus status) {
    for (Watch watch : watches) {
      if (watch.node == node && isRunning()) {
        world.network.send(node, this, () -> monitor.nodeReported(watch.address, status));
      }
    }
  }

  void resolveAgain() {
    watches.clear();
    watchedNodes.forEach(address -> watches.add(new Watch(address, world.network.nodeAt(address))));
    List<Machine> speakers = watchedSentinels.stream().map(world.network::resolve).toList();
    streams.removeIf(stream -> !speakers.contains(stream.speaker));
    for (Machine speaker : speakers) {
      if (speaker != null && streams.stream().noneMatch(stream -> stream.speaker.equals(speaker))) {
        streams.add(new Stream(speaker, monitor.sentinelId()));
      }
    }
  }

  @Override
  void boot() {
    keepInTouch(Set.of(), Set.of());
    monitor = new GroupMonitor(config, address, Optional.ofNullable(disk), this, world.random);
    monitor.announce(announced.host(), announced.port());
  }

  @Override
  void tick() {
    monitor.tick();
    for (Watch watch : watches) {
      if (watch.node != null && !watch.node.isRunning()) {
        world.network.send(watch.node, this, () -> monitor.nodeRefused(watch.address));
      }
    }
    if (monitor.hasLeft()) {
      wipe();
    }
  }

  @Override
  void emptyFolder() {
    disk = null;
  }

  @Override
  public void keepInTouch(Set<Endpoint> nodes, Set<Endpoint> sentinels) {
    if (!nodes.equals(watchedNodes) || !sentinels.equals(watchedSentinels)) {
      watchedNodes = nodes;
      watchedSentinels = sentinels;
      resolveAgain();
    }
  }

  @Override
  public void order(Endpoint target, Order order) {
    promise.observe(order.getRecord());
    SimulatedNode node = world.network.nodeAt(target);
    if (node != null) {
      world.network.send(this, node, () -> node.membership.obey(order));
    }
  }

  @Override
  public void tell(String sentinelId, PeerMessage message) {
    for (SimulatedSentinel peer : world.network.sentinels) {
      for (Stream stream : peer.streams) {
        if (stream.speaker == this && stream.listenerId.equals(sentinelId) && peer.isRunning()) {
          world.network.send(this, peer, () -> peer.monitor.peerSaid(message));
        }
      }
    }
  }

  @Override
  public void persist(SentinelState state) {
    disk = state;
    RaftState raft = state.getRaft();
    if (raft.getEntriesCount() > 0) {
      promise.observeProposal(raft.getEntries(raft.getEntriesCount() - 1).getRecord());
    }
  }

  @Override
  public void publish(String event, String payload) {
    events.add(event + " " + payload);
    world.note(this, events.getLast());
  }
}
