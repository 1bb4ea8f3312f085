package dev.redoubt.it.simulation;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.wire.NodeState;
import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.replication.group.CommitPoint;
import dev.redoubt.replication.group.Duty;
import dev.redoubt.replication.group.Membership;
import dev.redoubt.replication.group.NodeHost;
import dev.redoubt.replication.group.Probe;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;

/**
 * A real {@link Membership} on a model of a {@code sentinel-managed} node. Its log is a list of
 * unique writes, which survives a crash unless the folder is wiped.
 */
final class SimulatedNode extends Machine implements NodeHost {
  private record HeldReply(CommitPoint gate, List<Long> log, int offset, long at, int known) {}

  final List<SimulatedLink> feeds = new ArrayList<>();
  List<Long> log = new ArrayList<>();
  Membership membership;
  SimulatedLink upstreamLink;

  private final Deployment deployment;
  private final Endpoint replicaOf;
  private final Queue<Duty> pendingDuties = new ArrayDeque<>();
  private final List<HeldReply> held = new ArrayList<>();
  private NodeState disk;
  private Duty duty;

  SimulatedNode(Deployment deployment, String name, Endpoint replicaOf) {
    super(deployment.world, name);
    this.deployment = deployment;
    this.replicaOf = replicaOf;
  }

  /** Whether a read that arrived now could be answered at once. */
  boolean holdsLease() {
    return isRunning() && gate() != null && gate().covers(Long.MIN_VALUE, nowNanos());
  }

  boolean feedsStrangers() {
    return gate() != null;
  }

  /** Serves a client, if this node believes that it may. */
  void serve(boolean write) {
    if (write ? duty instanceof Duty.Lead : gate() != null) {
      if (write) {
        log.add(deployment.history.newWrite());
        List.copyOf(feeds).forEach(feed -> feed.feed(log.getLast()));
      }
      held.add(new HeldReply(gate(), log, log.size(), nowNanos(), deployment.history.size()));
      commitPointAdvanced();
    }
  }

  @Override
  void boot() {
    feeds.clear();
    held.clear();
    pendingDuties.clear();
    upstreamLink = null;
    membership = new Membership(this, Optional.ofNullable(disk), replicaOf == null, world.random);
    duty = membership.duty();
  }

  @Override
  void tick() {
    membership.tick();
    if (upstream() != null && (upstreamLink == null || upstreamLink.needsRetry())) {
      connect();
    }
  }

  @Override
  void wipe() {
    disk = null;
    log = new ArrayList<>();
  }

  @Override
  public long logEnd() {
    return log.size();
  }

  @Override
  public Condition condition() {
    boolean linked = upstreamLink != null && upstreamLink.isLinked();
    List<Endpoint> replicas = feeds.stream().map(feed -> feed.replica.address).toList();
    return new Condition(!log.isEmpty(), 100, 0, upstream(), linked, replicas);
  }

  @Override
  public int leaseMillis() {
    return 150;
  }

  @Override
  public int replicaTimeoutMillis() {
    return 250;
  }

  @Override
  public void assume(Duty next) {
    pendingDuties.add(next);
    later(world.random.nextInt(10), () -> takeOn(pendingDuties.remove()));
  }

  @Override
  public void probe(Probe probe) {
    feeds.forEach(feed -> feed.probe(probe));
  }

  @Override
  public void commitPointAdvanced() {
    while (!held.isEmpty()
        && held.getFirst().gate.covers(held.getFirst().offset, held.getFirst().at)) {
      HeldReply reply = held.removeFirst();
      deployment.history.reveal(this, reply.log.subList(0, reply.offset), reply.known);
    }
  }

  @Override
  public void disconnectClients() {
    held.clear();
  }

  @Override
  public void report(NodeStatus status) {
    deployment.sentinels.forEach(sentinel -> sentinel.hear(this, status));
  }

  @Override
  public void persist(NodeState state) {
    disk = state;
  }

  @Override
  public void persistSoon(NodeState state) {
    later(1, () -> disk = state);
  }

  private void takeOn(Duty next) {
    duty = next;
    upstreamLink = null;
    if (gate() == null) {
      disconnectClients();
      List.copyOf(feeds).forEach(SimulatedLink::closeAtPrimary);
    }
    if (upstream() != null) {
      connect();
    }
    membership.assumed(next);
  }

  private void connect() {
    var identity = duty instanceof Duty.Follow follow ? follow.identity() : null;
    upstreamLink = new SimulatedLink(deployment.nodeAt(upstream()), this, identity);
  }

  private Endpoint upstream() {
    return switch (duty) {
      case Duty.Follow follow -> follow.primary();
      case Duty.Unmanaged _ -> replicaOf;
      case null, default -> null;
    };
  }

  private CommitPoint gate() {
    return switch (duty) {
      case Duty.Lead lead -> lead.commitPoint();
      case Duty.Drain drain -> drain.commitPoint();
      default -> null;
    };
  }
}
