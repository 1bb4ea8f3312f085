package dev.redoubt.sentinel.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.AwakeClock;
import dev.redoubt.protocol.control.ControlLink;
import dev.redoubt.protocol.control.Halt;
import dev.redoubt.protocol.control.StateFile;
import dev.redoubt.protocol.control.wire.Listener;
import dev.redoubt.protocol.control.wire.NodeControlGrpc;
import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.protocol.control.wire.Order;
import dev.redoubt.protocol.control.wire.PeerMessage;
import dev.redoubt.protocol.control.wire.SentinelControlGrpc;
import dev.redoubt.protocol.control.wire.SentinelState;
import dev.redoubt.sentinel.config.GroupConfig;
import dev.redoubt.sentinel.group.GroupMonitor;
import dev.redoubt.sentinel.group.MonitorHost;
import java.net.URLEncoder;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;

/**
 * Runs one group's monitor in the real world. It is made, used and closed on the sentinel's thread.
 */
public final class GroupDriver implements MonitorHost, AutoCloseable {
  private static final String FILE_KIND = "redoubt-sentinel";
  private static final int FILE_VERSION = 1;

  private final GroupConfig config;
  private final Surroundings around;
  private final StateFile<SentinelState> file;
  private final Links<Order, NodeStatus> nodes = new Links<>(this::linkToNode);
  private final Links<Listener, PeerMessage> sentinels = new Links<>(this::linkToSentinel);
  private final GroupMonitor monitor;
  private final Future<?> ticks;
  private volatile boolean closed;
  private boolean started;

  /**
   * Reads the group's file and starts to watch.
   *
   * @throws dev.redoubt.protocol.StartupException if the file cannot be used
   */
  public GroupDriver(GroupConfig config, Surroundings around) {
    this.config = config;
    this.around = around;
    String fileName = URLEncoder.encode(config.name(), UTF_8) + ".state";
    file =
        new StateFile<>(
            around.stateFolder().resolve(fileName),
            FILE_KIND,
            FILE_VERSION,
            SentinelState.parser());
    Optional<SentinelState> stored = file.read();
    monitor = new GroupMonitor(config, around.ownAddress(), stored, this, new SecureRandom());
    started = true;
    ticks =
        around
            .loop()
            .scheduleWithFixedDelay(
                () -> run(monitor::tick), 0, AwakeClock.TICK_MILLIS, MILLISECONDS);
  }

  public GroupMonitor monitor() {
    return monitor;
  }

  @Override
  public void close() {
    closed = true;
    ticks.cancel(false);
    keepInTouch(Set.of(), Set.of());
  }

  @Override
  public long nowNanos() {
    return System.nanoTime();
  }

  @Override
  public void keepInTouch(Set<Endpoint> nodeAddresses, Set<Endpoint> sentinelAddresses) {
    nodes.keepOnly(nodeAddresses);
    sentinels.keepOnly(sentinelAddresses);
  }

  @Override
  public void order(Endpoint node, Order order) {
    nodes.send(node, order);
  }

  @Override
  public void tell(String sentinelId, PeerMessage message) {
    around.listeners().tell(sentinelId, message);
  }

  @Override
  public void persist(SentinelState state) {
    if (started) {
      // MicroRaft would log a failure and carry on, voting with a memory that its disk lacks.
      Halt.ifItFails(() -> file.write(state));
    } else {
      file.write(state);
    }
  }

  @Override
  public void publish(String event, String payload) {
    around.events().accept(event, payload);
  }

  private ControlLink<Order, NodeStatus> linkToNode(Endpoint address) {
    return new ControlLink<>(
        address,
        config.password(),
        NodeControlGrpc.getWatchMethod(),
        around.controlLoop(),
        new ControlLink.Listener<>() {
          @Override
          public void received(NodeStatus status) {
            post(() -> monitor.nodeReported(address, status));
          }

          @Override
          public void refused() {
            post(() -> monitor.nodeRefused(address));
          }
        });
  }

  private ControlLink<Listener, PeerMessage> linkToSentinel(Endpoint address) {
    return new ControlLink<>(
        address,
        around.peerPassword(),
        SentinelControlGrpc.getListenMethod(),
        around.controlLoop(),
        new ControlLink.Listener<>() {
          @Override
          public void opened() {
            post(
                () ->
                    sentinels.send(
                        address,
                        Listener.newBuilder().setSentinelId(monitor.sentinelId()).build()));
          }

          @Override
          public void received(PeerMessage message) {
            post(() -> monitor.peerSaid(message));
          }
        });
  }

  private void post(Runnable event) {
    if (!closed) {
      around.loop().execute(() -> run(event));
    }
  }

  private void run(Runnable event) {
    if (!closed) {
      Halt.ifItFails(event);
      around.onChange().run();
    }
  }
}
